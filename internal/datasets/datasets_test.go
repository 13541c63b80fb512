package datasets

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/data"
)

// files are made-up contents by name.
type files map[string]string

// pinned returns sources that accept the files.
func (f files) pinned() map[string]source {
	sources := map[string]source{}
	for name, content := range f {
		sum := checksum([]byte(content))
		sources[name] = source{sha256: sum, downloadSHA256: sum, repository: "owner/repo", commit: "c0ffee", path: name}
	}
	return sources
}

// write puts the files in a new folder.
func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, strings.ReplaceAll(name, "*", "1"))
		must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// describe returns each row as "line|field|field...".
func describe(rows iter.Seq2[data.Row, error]) ([]string, error) {
	var lines []string
	for row, err := range rows {
		if err != nil {
			return lines, err
		}
		line := fmt.Sprint(row.Line)
		for _, f := range row.Fields {
			line += "|" + f.Value
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// readSample is Read with other checksums.
func readSample(t *testing.T, spec string, sources map[string]source, o Options) ([]string, error) {
	s, err := parseSpec(spec)
	if err != nil {
		return nil, err
	}
	return describe(s.rows(t.Context(), &store{Options: o, set: s.set.Name, sources: sources}))
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		spec  string
		files files
		want  []string
	}{
		{"fdu-mtl/mr+dvd:train", files{"fdu-mtl/MR.task.train": "1\t\"clich\xe9\n0\t\n", "fdu-mtl/dvd.task.train": "0\tcafé \xef\xbf\n"},
			[]string{"1|café \ufffd|negative|dvd", `1|"cliché|positive|MR`, "2||negative|MR"}},
		{"fdu-mtl/baby:unlabeled", files{"fdu-mtl/baby.task.unlabel": "1\tno label\n"}, []string{"1|1\tno label|baby"}},
		{"mr", files{"mr/rt-polarity.neg": "so\x85 dull \n", "mr/rt-polarity.pos": "fine\n"},
			[]string{"1|so… dull|negative", "1|fine|positive"}},
		{"sst2:dev", files{"sst2/stsa.binary.dev": "1 a fine film\n"}, []string{"1|a fine film|positive"}},
		{"amazon-fine-foods", files{"amazon-fine-foods/Reviews.csv": "Id,ProfileName,Score,Summary,Text\n1,Someone,4,Tea,\"Mild, sweet\"\n"},
			[]string{"2|Mild, sweet|4"}},
		{"blitzer-amazon/dvd", files{
			"blitzer-amazon/dvd/negative.parsed": "<reviews>\r\n<review>\tDull\r\n\tLong &amp; slow\r\n</review></reviews>",
			"blitzer-amazon/dvd/positive.parsed": "<reviews></reviews>",
		}, []string{"2|Dull\nLong & slow|negative|dvd"}},
		{"semeval14/laptops:test", files{"semeval14/Laptops_Test_Gold.xml.seg": "a $T$ is a $T$\nfan\n0\nbad $T$\nlid\n-1"},
			[]string{"1|a fan is a fan|neutral|laptops|fan", "4|bad lid|negative|laptops|lid"}},
		{"yelp-aspect/hotel", files{"yelp-aspect/hotel/test.txt": "id\tcold pool\tPOOL\t -1 \n"}, []string{"1|cold pool|negative|hotel|POOL"}},
		{"online-shopping-10-cats/book", files{"online-shopping-10-cats/online_shopping_10_cats.csv": "cat,label,review\n水果,0,酸\n书籍,1,好\n"},
			[]string{"3|好|positive|book"}},
		{"weibo2018:test", files{"weibo2018/test.txt": "42,1,好,真好\n"}, []string{"1|好,真好|positive"}},
		{"ja-chabsa:train", files{"ja-chabsa/train.tsv": "増収\t1\t\n"}, []string{"1|増収|positive"}},
		{"ja-chabsa:aspects", files{"ja-chabsa/chABSA/e*_ann.json": `{"sentences": [{"sentence": "無", "opinions": []},
			{"sentence": "利益は増加", "opinions": [{"target": "利益", "polarity": "positive"}]}]}`}, []string{"1|利益は増加|positive|利益"}},
		{"ja-amazon:valid", files{"ja-amazon/valid.csv": "text,label,source\n普通,neutral,shop\n"}, []string{"2|普通|neutral"}},
		{"ja-knbc/kyoto", files{"ja-knbc/all.tsv": "sports\t負け\t0\nkyoto\t綺麗\t1\n"}, []string{"2|綺麗|positive|kyoto"}},
	} {
		t.Run(c.spec, func(t *testing.T) {
			got, err := readSample(t, c.spec, c.files.pinned(), Options{Dir: c.files.write(t)})
			if err != nil || !slices.Equal(got, c.want) {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestSpecErrors(t *testing.T) {
	for spec, want := range map[string]string{
		"sst2":             "several splits (train, dev, test): name one, as in sst2:train",
		"sst2:tran":        `no split "tran": use one of train, dev, test`,
		"ja-knbc/kyoto+tv": `no domain "tv": use one of gourmet, keitai, kyoto, sports`,
		"mr:train":         "mr has no splits",
		"mr/books":         "mr has no domains",
		"imdb":             `unknown data set "imdb": use one of amazon-fine-foods, `,
	} {
		wantError(t, Check(spec), want)
		_, err := describe(Read(t.Context(), spec, Options{Dir: t.TempDir()}))
		wantError(t, err, want)
	}
}

func TestIs(t *testing.T) {
	for spec, want := range map[string]bool{
		"mr": true, "sst2:dev": true, "fdu-mtl/books:test": true, "mr.csv": false, "crates/x.csv": false, "./mr": false, "": false,
	} {
		if Is(spec) != want {
			t.Errorf("Is(%q) = %v", spec, !want)
		}
	}
}

func TestCatalogueIsPinnedAndDocumented(t *testing.T) {
	doc, err := os.ReadFile("../../docs/datasets.md")
	must(t, err)
	parts := 0
	for _, set := range List() {
		if set.Credit == "" || set.Terms == "" || !strings.Contains(string(doc), "`"+set.Name+"`") {
			t.Errorf("%s lacks its credit, terms or documentation", set.Name)
		}
		for _, p := range set.parts {
			parts++
			if len(pinnedSources()[set.Name+"/"+p.file].sha256) != 64 {
				t.Errorf("%s/%s has no checksum", set.Name, p.file)
			}
		}
	}
	if parts != len(pinnedSources()) {
		t.Errorf("%d files are pinned, and %d are read", len(pinnedSources()), parts)
	}
}

func TestReadGivesCreditAndVerifies(t *testing.T) {
	var notes strings.Builder
	dir := files{"mr/rt-polarity.neg": "not the real file\n"}.write(t)
	_, err := describe(Read(t.Context(), "mr", Options{Dir: dir, Notes: &notes}))
	wantError(t, err, "rt-polarity.neg is not the published file: wrong checksum")
	if !strings.Contains(notes.String(), "Pang and Lee") || !strings.Contains(notes.String(), "Terms:") {
		t.Errorf("notes: %q", notes.String())
	}
}
