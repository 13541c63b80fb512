package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

var validName = regexp.MustCompile(`^[a-z0-9_]+$`)

// A pathError says where in a config a mistake is.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return e.path + ": " + e.err.Error() }
func (e *pathError) Unwrap() error { return e.err }

// under places an error below a key.
func under[S ~string](key S, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*pathError](err); ok {
		return &pathError{string(key) + "." + inner.path, inner.err}
	}
	return &pathError{string(key), err}
}

func decodeInto(c *Config, t tree) error {
	c.defaults()
	return decodeStruct(reflect.ValueOf(c).Elem(), t)
}

// decode sets v from a YAML value, strictly: no unknown key, no conversion, nothing out of range.
func decode(v reflect.Value, tag reflect.StructTag, from any) error {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(fresh(v.Type().Elem()).Addr())
		return decode(v.Elem(), tag, from)
	case reflect.Struct, reflect.Map:
		m, ok := from.(tree)
		if !ok {
			return mismatch("a map of keys and values", from)
		}
		if v.Kind() == reflect.Map {
			return decodeMap(v, tag, m)
		}
		return decodeStruct(v, m)
	case reflect.Slice:
		list, ok := from.([]any)
		if !ok {
			return mismatch("a list, such as [a, b]", from)
		}
		v.Set(reflect.MakeSlice(v.Type(), len(list), len(list)))
		for i, item := range list {
			if err := decode(v.Index(i), tag, item); err != nil {
				return under(strconv.Itoa(i), err)
			}
		}
		return nil
	case reflect.Bool:
		b, ok := from.(bool)
		if !ok {
			return mismatch("true or false", from)
		}
		v.SetBool(b)
		return nil
	case reflect.String:
		return decodeString(v, tag, from)
	default:
		return decodeNumber(v, tag, from)
	}
}

func decodeMap(v reflect.Value, tag reflect.StructTag, m tree) error {
	v.Set(reflect.MakeMap(v.Type()))
	for _, name := range Names(m) {
		if !validName.MatchString(name) {
			return fmt.Errorf("the name %q may hold only a-z, 0-9 and _", name)
		}
		item := reflect.New(v.Type().Elem()).Elem()
		if err := decode(item, tag, m[name]); err != nil {
			return under(name, err)
		}
		v.SetMapIndex(reflect.ValueOf(name).Convert(v.Type().Key()), item)
	}
	return nil
}

func decodeStruct(v reflect.Value, m tree) error {
	options, impl := optionsOf(v), any(nil)
	var keys []string
	if b, ok := v.Addr().Interface().(block); ok {
		if err := choosePlugin(b, m["type"]); err != nil {
			return under("type", err)
		}
		_, impl = b.plugin()
		options, keys = append(options, pluginOptions(impl)...), []string{"type"}
	}
	for _, o := range options {
		keys = append(keys, o.key)
	}
	for _, key := range Names(m) {
		if !slices.Contains(keys, key) {
			return under(key, suggest.Unknown("key", key, keys))
		}
	}
	for _, o := range options {
		from, given := m[o.key]
		if !given && hasDefaultPlugin(o.value) {
			from, given = tree{}, true
		}
		if given {
			if err := decode(o.value, o.tag, from); err != nil {
				return under(o.key, err)
			}
		}
	}
	if validator, ok := impl.(registry.Validator); ok {
		return validator.Validate()
	}
	return nil
}

func hasDefaultPlugin(v reflect.Value) bool {
	b, ok := v.Addr().Interface().(block)
	if !ok {
		return false
	}
	name, _ := b.plugin()
	return name != ""
}

func choosePlugin(b block, given any) error {
	name, _ := b.plugin()
	if given != nil {
		name = fmt.Sprint(given)
	}
	var names []string
	for _, p := range b.choices() {
		if p.Name == name {
			b.choose(p)
			return nil
		}
		names = append(names, p.Name)
	}
	if name == "" {
		return fmt.Errorf("missing; a new block needs one of: %s", suggest.List(names))
	}
	return fmt.Errorf("%w; a plugin from another module needs a program that imports it", suggest.Unknown("plugin", name, names))
}

func decodeString(v reflect.Value, tag reflect.StructTag, from any) error {
	switch from.(type) {
	case string, int, float64: // a label or a column may look like a number
	default:
		return mismatch("text", from)
	}
	s := fmt.Sprint(from)
	if enum, ok := tag.Lookup("enum"); ok {
		if valid := strings.Split(enum, ","); !slices.Contains(valid, s) {
			return suggest.Unknown("value", s, valid)
		}
	}
	v.SetString(s)
	return nil
}

func decodeNumber(v reflect.Value, tag reflect.StructTag, from any) error {
	var x float64
	switch n := from.(type) {
	case int:
		x = float64(n)
	case float64:
		x = n
	default:
		return mismatch("a number", from)
	}
	bound := func(name string) float64 {
		if limit, err := strconv.ParseFloat(tag.Get(name), 64); err == nil {
			return limit
		}
		return math.NaN() // no comparison with it holds
	}
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return mismatch("a finite number", from)
	case x < bound("min"):
		return mismatch("at least "+tag.Get("min"), from)
	case x > bound("max"):
		return mismatch("at most "+tag.Get("max"), from)
	case x >= bound("below"):
		return mismatch("less than "+tag.Get("below"), from)
	case v.CanFloat():
		v.SetFloat(x)
	case v.CanInt() && x == math.Trunc(x) && math.Abs(x) < 1<<53:
		v.SetInt(int64(x))
	default:
		return mismatch("a whole number", from)
	}
	return nil
}

func mismatch(want string, got any) error {
	if s, ok := got.(string); ok {
		return fmt.Errorf("want %s, got the text %q", want, s)
	}
	return fmt.Errorf("want %s, got %v", want, got)
}
