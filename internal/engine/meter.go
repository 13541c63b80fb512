package engine

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A meter shows a stage's loss, speed and time left: as a bar on a terminal, else as occasional lines.
type meter struct {
	out          io.Writer
	bar          *progressbar.ProgressBar
	stage        string
	start, shown time.Time
	first, done  int // steps
	steps, texts int
}

const lineEvery = 30 * time.Second

func newMeter(out io.Writer, stage string, done, steps int) *meter {
	m := &meter{out: out, stage: stage, start: time.Now(), shown: time.Now(), first: done, done: done, steps: steps}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		m.bar = progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return m
}

// Progress that cannot be shown is no reason to stop training, so errors are dropped here.

func (m *meter) step(texts int, loss float64) {
	m.done, m.texts = m.done+1, m.texts+texts
	left := time.Since(m.start) / time.Duration(m.done-m.first) * time.Duration(m.steps-m.done)
	status := fmt.Sprintf("loss %.4f, %.0f texts/s, %s left", loss, m.speed(), left.Round(time.Second))
	if m.bar != nil {
		m.bar.Describe(status)
		_ = m.bar.Set(min(m.done, m.steps-1)) // a finished bar could not be cleared
	} else if time.Since(m.shown) > lineEvery {
		m.printf("step %d of %d: %s", m.done, m.steps, status)
	}
}

func (m *meter) epoch(r StageRecord) {
	epoch, scores := r.Epochs[len(r.Epochs)-1], ""
	if v := epoch.Validation; v != nil {
		if scores = fmt.Sprintf(", validation loss %.4f", v.Loss); v.Accuracy > 0 {
			scores += fmt.Sprintf(", accuracy %.2f%%", 100*v.Accuracy)
		}
	}
	m.printf("epoch %d: loss %.4f%s, %.0f texts/s", len(r.Epochs), epoch.Loss, scores, m.speed())
}

func (m *meter) speed() float64 { return float64(m.texts) / time.Since(m.start).Seconds() }

func (m *meter) printf(format string, args ...any) {
	m.clear()
	_, _ = fmt.Fprintf(m.out, "stage %s: %s\n", m.stage, fmt.Sprintf(format, args...))
	m.shown = time.Now()
}

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Clear()
	}
}
