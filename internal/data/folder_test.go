package data_test

import (
	"testing"

	"github.com/sentizoo/sentizoo/internal/data"
)

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"README": "not a text", ".git/HEAD": "x", "pos/.DS_Store": "\xff", "pos/1.txt": "\ufeffgood,\r\nreally\r\n",
		"neg/1.txt": "bad", "neg/2.txt": "", "unsup/1.txt": "hm",
	} {
		write(t, dir, name, content)
	}
	rows, err := all(data.Read(dir, data.Options{NeedLabel: true}))
	wantRows(t, rows, err, "neg|bad", "neg|", "pos|good,\nreally")
	rows, err = all(data.Read(dir, data.Options{}))
	wantRows(t, rows, err, "neg|bad", "neg|", "pos|good,\nreally", "|hm")
}

func TestFolderErrors(t *testing.T) {
	for file, want := range map[string]string{
		"1.txt":           "a folder needs a subfolder",
		"train/pos/1.txt": "a class folder must hold only text files",
		"pos/1.csv":       "this is a table",
		"pos/1.txt":       "1.txt:2: the text is not valid UTF-8",
	} {
		dir := t.TempDir()
		write(t, dir, file, "a\n\xe9")
		_, err := all(data.Read(dir, data.Options{}))
		wantError(t, err, want)
	}
}
