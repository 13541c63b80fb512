package data

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// readFolder reads each file in each subfolder as one text, labelled with the
// subfolder's name. Files beside the subfolders, such as a README, are ignored.
func readFolder(root string, o Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		classes, err := visibleEntries(root)
		classes = slices.DeleteFunc(classes, func(name string) bool { return !isFolder(filepath.Join(root, name)) })
		if err == nil && len(classes) == 0 {
			err = fmt.Errorf("%s: a folder needs a subfolder of text files for each class; to read a file in it, name the file", root)
		}
		if err != nil {
			yield(Row{}, err)
			return
		}
		b := binder{Options: o}
		for _, class := range classes {
			label := class
			if slices.Contains([]string{"unsup", "unlabeled", "unlabelled"}, strings.ToLower(class)) {
				if label = ""; o.NeedLabel {
					continue
				}
			}
			files, err := visibleEntries(filepath.Join(root, class))
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, file := range files {
				row, err := readDocument(filepath.Join(root, class, file), label, &b)
				if !yield(row, err) || err != nil {
					return
				}
			}
		}
	}
}

// visibleEntries lists a folder in order, without what file managers leave in it.
func visibleEntries(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && !slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name) {
			names = append(names, name)
		}
	}
	return names, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readDocument reads a whole file as one row.
func readDocument(path, label string, b *binder) (Row, error) {
	text, line, err := readWhole(path, b.Encoding)
	row := Row{File: path, Line: 1, Fields: []Field{
		{Name: "file", Value: path}, {Name: "label", Value: label}, {Name: "text", Value: text},
	}}
	if err == nil {
		err = b.fill(&row, false)
	}
	if _, named := errors.AsType[*fs.PathError](err); named {
		return Row{}, err
	} else if err != nil {
		return Row{}, fmt.Errorf("%s: %w", where(path, line), err)
	}
	return row, nil
}

// readWhole returns the text of a file, or an error and its line.
func readWhole(path, encoding string) (text string, errorLine int, err error) {
	if isFolder(path) {
		return "", 0, fmt.Errorf("a class folder must hold only text files: if this folder is a class, read %s instead", filepath.Dir(path))
	}
	if formatOfName(path) != "" {
		return "", 0, errors.New("each file in a class folder is one text, and this is a table: name the file itself to read its rows")
	}
	f, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer func() { _ = f.Close() }()
	in, err := newInput(f)
	if err != nil {
		return "", 0, err
	}
	lines, err := newLineReader(in, encoding)
	if err != nil {
		return "", 0, err
	}
	var whole strings.Builder
	for l, ok := lines.next(); ok; l, ok = lines.next() {
		if whole.WriteString(l.text + "\n"); whole.Len() > MaxRowSize+1 {
			return "", 0, ErrRowTooLong
		}
	}
	errorLine, err = lines.failure()
	return strings.TrimRight(whole.String(), "\n"), errorLine, err
}
