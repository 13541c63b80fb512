package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/zoo"
)

// readFlags adds the options that say how files are read.
func readFlags(cmd *cobra.Command) *zoo.ReadOptions {
	r, f := &zoo.ReadOptions{}, cmd.Flags()
	dataFlag(cmd, r)
	f.StringVar(&r.Format, "input-format", "", strings.Join(data.Formats(), ", ")+" (default: by extension and content)")
	f.StringVar(&r.Encoding, "encoding", "", "the files' encoding, such as windows-1252, gbk or shift_jis (default: Unicode)")
	f.StringSliceVar(&r.Text, "text-column", nil, "the text column; title,body joins two")
	f.StringVar(&r.Label, "label-column", "", "the label column")
	f.StringVar(&r.Domain, "domain-column", "", "the domain column; none ignores it")
	f.StringVar(&r.Aspect, "aspect-column", "", "the aspect column; none ignores it")
	return r
}

// dataFlag adds the option that says where public data sets are.
func dataFlag(cmd *cobra.Command, r *zoo.ReadOptions) {
	r.Notes = &once{to: os.Stderr}
	if cache := cacheDir(); cache != "" {
		r.Cache = filepath.Join(cache, "datasets")
	}
	cmd.Flags().StringVar(&r.DataDir, "data-dir", os.Getenv("SENTIZOO_DATA_DIR"), "a folder of public data sets (default: $SENTIZOO_DATA_DIR, else they are downloaded)")
}

// once passes on each message only the first time, as a set's credit is due however often it is read.
type once struct {
	to   io.Writer
	said sync.Map
}

func (o *once) Write(message []byte) (int, error) {
	if _, again := o.said.LoadOrStore(string(message), true); again {
		return len(message), nil
	}
	return o.to.Write(message)
}

func modelFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("model", "m", zoo.DefaultModel, "a catalogue name, a folder or a Hugging Face id")
}

func (a *app) load(cmd *cobra.Command, model string) (*zoo.Model, error) {
	return zoo.Load(cmd.Context(), model, zoo.WithBackend(a.backend), zoo.WithNotes(cmd.ErrOrStderr()), zoo.WithThreshold(float64(a.threshold)), zoo.WithInt8(a.int8))
}

// A confidence is the value of --threshold.
type confidence float64

func (c *confidence) String() string { return fmt.Sprint(float64(*c)) }
func (c *confidence) Type() string   { return "float" }

func (c *confidence) Set(text string) error {
	value, err := strconv.ParseFloat(text, 64)
	if *c = confidence(value); err != nil || !(0 <= value && value <= 1) {
		return errors.New("want a number between 0 and 1")
	}
	return nil
}

func (a *app) thresholdFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&a.threshold, "threshold", "answers uncertain where the highest score is below this")
}

// A job is a model and the texts to give it, from files, standard input or --text.
type job struct {
	*app
	model          *string
	read           *zoo.ReadOptions
	texts          []string
	aspect, domain string
}

func (a *app) newJob(cmd *cobra.Command) *job {
	j := &job{app: a, model: modelFlag(cmd), read: readFlags(cmd)}
	cmd.Flags().StringArrayVarP(&j.texts, "text", "t", nil, "a text, in place of a file; may repeat")
	cmd.Flags().StringVar(&j.aspect, "aspect", "", "the aspect of every text, for a model trained on aspects")
	cmd.Flags().StringVar(&j.domain, "domain", "", "the domain of every text, for a model that tells domains apart")
	return j
}

func (j *job) data(paths []string) (zoo.Data, error) {
	switch {
	case len(j.texts) > 0 && len(paths) > 0:
		return zoo.Data{}, errors.New("give either a file or --text")
	case len(j.texts) > 0:
		var rows []zoo.Row
		for i, text := range j.texts {
			rows = append(rows, zoo.Row{Text: text, Fields: []data.Field{{Name: "text", Value: text}}, File: "--text", Line: i + 1})
		}
		return zoo.Rows(rows), nil
	case len(paths) > 0:
		return zoo.Files(*j.read, paths...), nil
	case term.IsTerminal(int(os.Stdin.Fd())):
		return zoo.Data{}, errors.New("give a file, --text, or - to type texts")
	}
	return zoo.Files(*j.read, "-"), nil
}

// each loads the model, and calls do for each chunk of rows.
func (j *job) each(cmd *cobra.Command, paths []string, do func(*zoo.Model, []zoo.Row) error) error {
	source, err := j.data(paths)
	if err != nil {
		return err
	}
	if j.backend == "" && len(j.texts) > 0 {
		j.backend = runtime.Go // which has answered before XLA would have compiled
	}
	m, err := j.load(cmd, *j.model)
	if err != nil {
		return err
	}
	defer m.Close()
	for rows, err := range source.Chunks(cmd.Context()) {
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].Aspect, rows[i].Domain = cmp.Or(j.aspect, rows[i].Aspect), cmp.Or(j.domain, rows[i].Domain)
		}
		if err := do(m, rows); err != nil {
			return err
		}
	}
	return nil
}
