package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) train() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train CONFIG --data PATH --out DIR",
		Short: "Train a built-in config or a YAML file, and save the model",
		Long: `Train a built-in config or a YAML file, and save the model.

A run that is stopped resumes when the same command is given again.`,
		Example: "  sentizoo train textcnn --data reviews.csv --out model --set model.cnn.filters=100",
		Args:    needs(1, 1),
	}
	var (
		o                                 zoo.TrainOptions
		save                              zoo.SaveOptions
		train, target, dev, bind, exclude []string
		out, from, teacher                string
		seed                              int
	)
	f, read := cmd.Flags(), readFlags(cmd)
	f.StringArrayVar(&train, "data", nil, "labelled texts; may repeat")
	f.StringArrayVar(&target, "target", nil, "texts of the domain to adapt to; may repeat")
	f.StringArrayVar(&dev, "dev", nil, "validation texts, in place of a split of --data; may repeat")
	f.StringArrayVar(&bind, "bind", nil, "data for another role, as ROLE=PATH; may repeat")
	f.StringSliceVar(&o.Labels, "labels", nil, "renames the labels of --data, --dev and --target, as FILE_LABEL=MODEL_LABEL,...")
	f.StringVar(&from, "from", "", "a model to start from")
	f.StringVar(&teacher, "teacher", "", "a model to learn from, for a config with a distill loss")
	f.StringArrayVar(&exclude, "exclude", nil, "texts to drop from every role, such as a test set; may repeat")
	f.IntVar(&o.Epochs, "epochs", 0, "the epochs of the last stage")
	f.IntVar(&seed, "seed", 0, "the seed (default: the config's)")
	f.StringArrayVar(&o.Set, "set", nil, "changes the config, as key=value; may repeat")
	f.StringVarP(&out, "out", "o", "", "the folder to save the model in")
	f.BoolVar(&save.Overwrite, "overwrite", false, "replaces a model that is already in --out")
	f.StringVar(&save.Precision, "precision", "float32", "of the saved weights: float32, float16 or int8")
	f.BoolVar(&o.Fresh, "fresh", false, "neither resumes nor takes stages from the cache")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case out == "":
			return errors.New("--out is missing: name a folder to save the model in")
		case f.Changed("epochs") && o.Epochs < 1:
			return errors.New("--epochs must be at least 1")
		case f.Changed("seed"):
			o.Set = append(o.Set, fmt.Sprint("seed=", seed))
		}
		if err := save.Check(out); err != nil {
			return err
		}
		if o.Roles, err = bindRoles(*read, map[string][]string{"train": train, "target": target, "dev": dev}, bind); err != nil {
			return err
		}
		o.Backend, o.Notes, o.Cache = a.backend, cmd.ErrOrStderr(), cacheDir()
		if from != "" {
			if o.From, err = a.load(cmd, from); err != nil {
				return err
			}
			defer o.From.Close()
		}
		if teacher != "" {
			if o.Teacher, err = a.load(cmd, teacher); err != nil {
				return err
			}
			defer o.Teacher.Close()
		}
		if len(exclude) > 0 {
			o.Exclude = zoo.Files(*read, exclude...)
		}
		m, err := zoo.Train(cmd.Context(), args[0], o)
		if err != nil {
			return err
		}
		defer m.Close()
		if err := m.Save(out, save); err != nil {
			return err
		}
		cmd.PrintErrln("saved the model in", out)
		return nil
	}
	return cmd
}

func bindRoles(read zoo.ReadOptions, paths map[string][]string, bindings []string) (map[string]zoo.Data, error) {
	for _, binding := range bindings {
		role, path, ok := strings.Cut(binding, "=")
		if !ok {
			return nil, fmt.Errorf("--bind %s: want ROLE=PATH", binding)
		}
		paths[role] = append(paths[role], path)
	}
	roles := map[string]zoo.Data{}
	for role, files := range paths {
		if len(files) > 0 {
			roles[role] = zoo.Files(read, files...)
		}
	}
	return roles, nil
}

// cacheDir is where stages, checkpoints and downloads are kept, or "" if there is no such place.
func cacheDir() string {
	if dir, set := os.LookupEnv("SENTIZOO_CACHE"); set {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "sentizoo")
}
