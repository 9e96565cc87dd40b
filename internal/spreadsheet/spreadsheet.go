// Package spreadsheet keeps people's text as text in a CSV file.
package spreadsheet

import "strings"

// Text keeps a spreadsheet from running a cell as a formula, by the rule in
// OWASP's "CSV Injection".
func Text(cell string) string {
	if strings.IndexAny(cell, "=+-@\t\r\n＝＋－＠") == 0 {
		return "'" + cell
	}
	return cell
}
