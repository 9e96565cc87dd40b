package console

import (
	"fmt"
	"strings"
)

// chart is stacked columns. It is drawn in a box of 100 by 100, and stretched to fit.
type chart struct {
	Title string
	// Series holds each layer's class and name, from the bottom up.
	Series  []option
	Columns []column
	// Tallest is the largest column's total.
	Tallest int
}

type column struct {
	Label  string
	Counts []int
}

func (c *chart) add(label string, counts ...int) {
	total := 0
	for _, n := range counts {
		total += n
	}
	c.Columns, c.Tallest = append(c.Columns, column{label, counts}), max(c.Tallest, total)
}

type bar struct {
	Class, Tip          string
	X, Y, Width, Height string
}

// Bars returns the rectangles. A count that is not zero is never too thin to see.
func (c chart) Bars() (bars []bar) {
	const thinnest = 1.2
	pitch := 100 / float64(max(len(c.Columns), 7))
	at := func(x float64) string { return fmt.Sprintf("%.2f", x) }
	for i, column := range c.Columns {
		top := 100.0
		for j, n := range column.Counts {
			if n > 0 {
				height := max(thinnest, 96*float64(n)/float64(c.Tallest))
				top -= height
				tip := fmt.Sprintf("%s: %d %s", column.Label, n, strings.ToLower(c.Series[j].Label))
				bars = append(bars, bar{c.Series[j].Value, tip, at((float64(i) + 0.1) * pitch), at(top), at(0.8 * pitch), at(height)})
			}
		}
	}
	return bars
}

// Ticks returns the labels of the first, middle and last columns.
func (c chart) Ticks() []string {
	if n := len(c.Columns); n > 2 {
		return []string{c.Columns[0].Label, c.Columns[n/2].Label, c.Columns[n-1].Label}
	}
	return []string{c.Columns[0].Label}
}
