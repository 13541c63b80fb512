package bench

import (
	"encoding/csv"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// Formats lists the forms of a report.
var Formats = []string{"table", "markdown", "csv", "latex", "html", "json"}

var reportFiles = map[string]string{"markdown": "report.md", "csv": "report.csv", "latex": "report.tex", "html": "report.html", "json": "results.json"}

// Write writes a report in one of the Formats.
func (r *Results) Write(out io.Writer, format string) (err error) {
	switch format {
	case "table":
		var lines [][]string
		for _, t := range r.Tables() {
			lines = append(append(append(lines, []string{r.Suite + ": " + t.Title}), t.Rows...), nil)
		}
		for _, remark := range r.Remarks() {
			lines = append(lines, []string{remark})
		}
		return output.Table(out, lines)
	case "markdown":
		_, err = io.WriteString(out, Markdown(r.Tables()...)+markdown(strings.Join(r.Remarks(), " "))+"\n")
	case "latex":
		_, err = io.WriteString(out, r.latex())
	case "csv":
		return r.writeCSV(out)
	case "html":
		return r.writePage(out)
	case "json":
		return r.writeJSON(out)
	default:
		return suggest.Unknown("format", format, Formats)
	}
	return err
}

// markdown keeps names from the user's files text.
func markdown(text string) string {
	return strings.NewReplacer("&#39;", "'", "|", `\|`, "[", `\[`, "`", "\\`", "*", `\*`, `\`, `\\`, "\n", " ").Replace(html.EscapeString(text))
}

// Markdown writes tables, each under its title.
func Markdown(tables ...Table) string {
	var b strings.Builder
	for _, t := range tables {
		fmt.Fprintf(&b, "%s:\n\n", markdown(t.Title))
		for i, row := range t.Rows {
			for _, cell := range row {
				fmt.Fprintf(&b, "| %s ", markdown(cell))
			}
			if b.WriteString("|\n"); i == 0 {
				b.WriteString("|---|" + strings.Repeat("--:|", len(row)-1) + "\n")
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

// latex needs the package booktabs.
func (r *Results) latex() string {
	escape := strings.NewReplacer(
		`\`, `\textbackslash{}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`, "~", `\~{}`, "^", `\^{}`,
		"<", `$<$`, ">", `$>$`, "[", "{[}", "→", `$\rightarrow$`, "±", `$\pm$`, "–", "--", "\n", " ",
	).Replace
	var b strings.Builder
	for i, t := range r.Tables() {
		caption := r.Suite + ": " + t.Title + "."
		if i == 0 {
			caption += " " + strings.Join(r.Remarks(), " ")
		}
		fmt.Fprintf(&b, "\\begin{table}\n\\centering\n\\caption{%s}\n\\begin{tabular}{l%s}\n\\toprule\n", escape(caption), strings.Repeat("r", len(t.Rows[0])-1))
		for j, row := range t.Rows {
			cells := make([]string, len(row))
			for k, cell := range row {
				cells[k] = escape(cell)
			}
			if fmt.Fprintf(&b, "%s \\\\\n", strings.Join(cells, " & ")); j == 0 {
				b.WriteString("\\midrule\n")
			}
		}
		b.WriteString("\\bottomrule\n\\end{tabular}\n\\end{table}\n")
	}
	return b.String()
}

// writeCSV has a row for each method and task, then one for the method's mean, with numbers as numbers.
func (r *Results) writeCSV(out io.Writer) error {
	records := [][]string{{
		"method", "task", "selection", "seeds", "failed", "accuracy", "deviation", "paper", "macro_f1", "overlap", "without_overlap",
		"calibration_error", "estimate", "train_seconds", "texts_per_second", "p",
	}}
	all := r.Series()
	for _, s := range all {
		add := func(name string, published float64, p string, tasks ...string) {
			spread := r.Spread(s, accuracy, tasks...)
			number := func(value float64) string {
				if spread.Seeds == 0 {
					return ""
				}
				return strconv.FormatFloat(value, 'g', 6, 64)
			}
			mean := func(measure func(Score) float64) string { return number(r.Spread(s, measure, tasks...).Mean) }
			records = append(records, []string{
				output.AsText(s.Label), output.AsText(name), r.Select, fmt.Sprint(spread.Seeds), fmt.Sprint(spread.Failed),
				number(spread.Mean), number(spread.Deviation), blankIfZero("%.4g", published),
				mean(func(s Score) float64 { return 100 * s.MacroF1 }), mean(func(s Score) float64 { return float64(s.Overlap) }),
				mean(func(s Score) float64 { return 100 * s.Unseen }), mean(func(s Score) float64 { return s.CalibrationError }),
				mean(func(s Score) float64 { return 100 * s.Estimate }), mean(func(s Score) float64 { return s.TrainSeconds }), mean(speed), p,
			})
		}
		published, mean := r.paper(s.Line)
		for i, task := range r.Tasks {
			add(task.Name, published[i], "", task.Name)
		}
		p := ""
		if value, ok := r.significance(s, r.rival(s, all)); ok {
			p = strconv.FormatFloat(value, 'g', 3, 64)
		}
		add("mean", mean, p, taskNames(r.Tasks)...)
	}
	return csv.NewWriter(out).WriteAll(records)
}

func speed(s Score) float64 { return s.TextsPerSecond }
