package engine

import (
	"io"
	"strings"
	"text/template"
)

// Names from the user's data are escaped, so that they stay text wherever the card is rendered.
var markdown = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "|", `\|`, "[", `\[`, "`", "\\`", "*", `\*`, "\n", " ")

const card = `# {{text .Config.Name}}

A sentiment classifier trained with sentizoo. {{text .Config.Description}}

    sentizoo predict --model FOLDER --text "..."

- Labels: {{list .Classes}}
- Aspects: {{.Record.Aspects}}
{{- with .Config.Checkpoint}}
- Checkpoint: {{text .}}{{end}}
{{- with .Record.From}}
- Started from: {{text .}}{{end}}
{{- with .Record.Teacher}}
- Teacher: {{text .}}{{end}}
{{- with .Record.Calibration}}
- Calibrated on {{.Rows}} validation rows, of which it gets {{printf "%.4f" .Accuracy}} right{{end}}
- Seed: {{.Config.Seed}}. The full recipe is in config.yaml.

| Role | Files | Rows | Held out |
|---|---|---|---|
{{- range .Record.Data}}
| {{.Role}} | {{list .Files}} | {{.Rows}} | {{.Validation}} |
{{- end}}

| Stage | Epochs | Epoch kept | Its validation accuracy |
|---|---|---|---|
{{- range .Record.Stages}}
| {{.Name}} | {{len .Epochs}} | {{.Kept}} | {{with .Score}}{{printf "%.4f" .Accuracy}}{{end}} |
{{- end}}
`

func (m *Model) writeCard(w io.Writer) error {
	if m.Card != "" {
		_, err := io.WriteString(w, m.Card)
		return err
	}
	text := markdown.Replace
	list := func(items []string) string { return text(strings.Join(items, ", ")) }
	return template.Must(template.New("card").Funcs(template.FuncMap{"text": text, "list": list}).Parse(card)).Execute(w, m)
}
