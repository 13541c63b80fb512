package serve_test

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/serve"
	"github.com/sentizoo/sentizoo/zoo"
)

type css = chromedp.CSS

func TestThePageInABrowser(t *testing.T) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	s := start(t, model(), serve.DefaultLimits)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()

	const text = "Café: <b>terrible</b> coffee"
	do := func(actions ...chromedp.Action[chromedp.Void]) { check.OK(t, chromedp.Do(ctx, actions...)) }
	read := func(action chromedp.Action[string]) string { return check.Must(chromedp.Run(ctx, action)) }
	do(chromedp.Navigate(s.url), chromedp.SendKeys(css("#text"), text), chromedp.Click(css("button")), chromedp.WaitVisible(css("section")))
	label, words := read(chromedp.Text(css("#label"))), read(chromedp.TextContent(css("#words")))
	marked := read(chromedp.Evaluate[string](`[...document.querySelectorAll("#words span")].sort((a, b) => b.title - a.title)[0].textContent`))
	strongest := slices.MaxFunc(check.Must(model().Explain(ctx, zoo.Row{Text: text})).Words, func(a, b zoo.Word) int { return cmp.Compare(a.Weight, b.Weight) })
	check.Equal(t, "the label, the text and its strongest word", []string{label, words, marked}, []string{"negative", text, strongest.Text})
	do(chromedp.SendKeys(css("#aspect"), "price"), chromedp.Click(css("button")), chromedp.WaitNotVisible(css("section")))
	check.Holds(t, read(chromedp.Text(css("#error"))), "without aspects")
}
