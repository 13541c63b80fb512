package hub

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// meter shows a download as a bar on a terminal, and as one line elsewhere.
// A failure to show it never fails the download.
type meter struct {
	out io.Writer
	bar *progressbar.ProgressBar // nil off a terminal
}

func newMeter(out io.Writer, label string, size int64) meter {
	if file, ok := out.(*os.File); ok && size > 0 && term.IsTerminal(int(file.Fd())) {
		return meter{out, progressbar.NewOptions64(size,
			progressbar.OptionSetWriter(out),
			progressbar.OptionSetDescription(label),
			progressbar.OptionShowBytes(true),
			progressbar.OptionSetWidth(10),
			progressbar.OptionThrottle(100*time.Millisecond))}
	}
	if size >= 1e5 {
		label += fmt.Sprintf(" (%.1f MB)", float64(size)/1e6)
	}
	if out != nil {
		_, _ = fmt.Fprintln(out, "downloading", label)
	}
	return meter{}
}

func (m meter) Write(p []byte) (int, error) {
	if m.bar != nil {
		_ = m.bar.Add(len(p))
	}
	return len(p), nil
}

// finish ends the bar's line.
func (m meter) finish() {
	if m.bar != nil {
		_, _ = fmt.Fprintln(m.out)
	}
}
