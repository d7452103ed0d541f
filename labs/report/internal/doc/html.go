package doc

import (
	"bytes"
	_ "embed" // the page's template
	"html/template"
)

//go:embed page.html
var page string

// HTML returns the document as one page that needs no other file.
func (d Document) HTML() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		// The SVG writer has escaped the chart's text.
		"svg": func(f Figure) template.HTML { return template.HTML(f.Chart.SVG()) },
	}).Parse(page)
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = t.Execute(&b, d)
	return b.Bytes(), err
}
