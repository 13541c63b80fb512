package heads

import (
	"cmp"
	"math"
	"slices"
)

// A trial is a domain's validation result under one λ.
type trial struct{ lambda, accuracy, loss float64 }

// next is one round of the DAMA paper's Algorithm 1. Given the accuracy without modulation and the
// trials so far, it returns the λ to try next or, with done, the one to keep. Comments give its lines.
func (s *ScaleLambda) next(base float64, trials []trial) (lambda float64, done bool) {
	last := trials[len(trials)-1]
	level := func(t trial) bool { return t.accuracy == base }
	recent := trials[max(0, len(trials)-s.Window):]
	switch first := slices.IndexFunc(trials, level); {
	case last.accuracy > base: // 22
		return last.lambda, true
	case last.accuracy < base && first >= 0: // 8
		return trials[first].lambda, true
	case last.accuracy < base: // 12
		lambda = last.lambda / s.Alpha
	case len(recent) == s.Window && !slices.ContainsFunc(recent, func(t trial) bool { return !level(t) }): // 15
		return slices.MinFunc(recent, func(a, b trial) int { return cmp.Compare(a.loss, b.loss) }).lambda, true
	default: // 20
		lambda = last.lambda * s.Beta
	}
	switch {
	case len(trials) <= s.Rounds && math.Abs(lambda) <= s.Limit: // 5, 28
		return lambda, false
	case last.accuracy < base: // no domain may get worse
		return 0, true
	}
	return last.lambda, true
}
