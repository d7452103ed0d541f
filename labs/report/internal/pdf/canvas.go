package pdf

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/fruitninjas/fruitninjas/labs/report/internal/chart"
)

// chart draws a chart whose bottom left corner is at x, y.
func (w *writer) chart(c *chart.Chart, x, y, scale float64) {
	canvas := &canvas{w: w}
	canvas.Push()
	canvas.Translate(vg.Point{X: vg.Length(x), Y: vg.Length(pageHeight - y)})
	canvas.Scale(scale, scale)
	c.Draw(canvas)
	canvas.Pop()
}

// A canvas is a vg.Canvas on part of a page. Gonum's own PDF canvas makes a file
// of its own, and only in a one-byte encoding. Like PDF's operators, which it
// writes, it measures up from the bottom left.
type canvas struct {
	w         *writer
	lineWidth vg.Length
}

func (c *canvas) op(format string, args ...any) { c.w.RawWriteStr(fmt.Sprintf(format, args...)) }

func (c *canvas) Push()                { c.op("q") }
func (c *canvas) Pop()                 { c.op("Q") }
func (c *canvas) Translate(p vg.Point) { c.op("1 0 0 1 %.2f %.2f cm", p.X, p.Y) }
func (c *canvas) Scale(x, y float64)   { c.op("%.4f 0 0 %.4f 0 0 cm", x, y) }

func (c *canvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.op("%.4f %.4f %.4f %.4f 0 0 cm", cos, sin, -sin, cos)
}

func (c *canvas) SetLineWidth(width vg.Length) {
	c.lineWidth = width
	c.op("%.2f w", width)
}

func (c *canvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	c.op("%.2f %.2f d", pattern, offset) // a slice prints as a PDF array
}

func (c *canvas) SetColor(colour color.Color) {
	if colour == nil {
		colour = color.Black
	}
	r, g, b, _ := colour.RGBA()
	c.w.SetDrawColor(int(r>>8), int(g>>8), int(b>>8))
	c.w.SetFillColor(int(r>>8), int(g>>8), int(b>>8))
	c.w.SetTextColor(int(r>>8), int(g>>8), int(b>>8))
}

func (c *canvas) Stroke(path vg.Path) {
	if c.lineWidth > 0 {
		c.paint(path, "S")
	}
}

func (c *canvas) Fill(path vg.Path) { c.paint(path, "f") }

// paint draws lines and arcs, which are all that charts are made of.
func (c *canvas) paint(path vg.Path, operator string) {
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.op("%.2f %.2f m", part.Pos.X, part.Pos.Y)
		case vg.LineComp:
			c.op("%.2f %.2f l", part.Pos.X, part.Pos.Y)
		case vg.ArcComp:
			const sides = 20 // round enough for a dot
			for i := range sides + 1 {
				sin, cos := math.Sincos(part.Start + part.Angle*float64(i)/sides)
				c.op("%.2f %.2f l", part.Pos.X+part.Radius*vg.Length(cos), part.Pos.Y+part.Radius*vg.Length(sin))
			}
		case vg.CloseComp:
			c.op("h")
		}
	}
	c.op("%s", operator)
}

func (c *canvas) FillString(face font.Face, at vg.Point, text string) {
	c.w.SetFont(family, "", face.Font.Size.Points())
	c.w.Text(at.X.Points(), pageHeight-at.Y.Points(), c.w.glyphs.replace(text))
}

func (c *canvas) DrawImage(vg.Rectangle, image.Image) {
	c.w.SetErrorf("a chart holds an image, which the PDF cannot show")
}
