// Package distinct numbers ids in the order that they are first met, several times faster than a map.
package distinct

import "math/bits"

// A Set is an open-addressed table of ids. Its zero value is empty.
type Set struct {
	IDs   []int32
	table []entry
}

type entry struct{ id, number int32 } // the number is counted from 1

// Renumber replaces each id by its number in a new set.
func Renumber(ids []int32) (s Set) {
	s.Grow(len(ids))
	for i, id := range ids {
		ids[i] = int32(s.Add(id))
	}
	return s
}

// Grow makes room for n more ids.
func (s *Set) Grow(n int) {
	if n += len(s.IDs); 2*n > len(s.table) {
		s.IDs, s.table = append(make([]int32, 0, n), s.IDs...), make([]entry, 2<<bits.Len(uint(n)))
		for i, id := range s.IDs {
			*s.find(id) = entry{id, int32(i + 1)}
		}
	}
}

// Add returns the number of an id, and gives a new one the next. Grow must have made room.
func (s *Set) Add(id int32) int {
	e := s.find(id)
	if e.number == 0 {
		s.IDs = append(s.IDs, id)
		*e = entry{id, int32(len(s.IDs))}
	}
	return int(e.number - 1)
}

// Number returns the number of an id, or -1.
func (s *Set) Number(id int32) int {
	if len(s.table) == 0 {
		return -1
	}
	return int(s.find(id).number - 1)
}

func (s *Set) find(id int32) *entry {
	for i := int(uint64(id) * 0x9e3779b97f4a7c15 >> 33); ; i++ {
		if e := &s.table[i&(len(s.table)-1)]; e.id == id || e.number == 0 {
			return e
		}
	}
}
