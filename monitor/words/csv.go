package words

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// WriteCSV writes the rows of a usage report, unrounded. An unknown cost is an empty cell.
func WriteCSV(w io.Writer, report state.UsageReport) error {
	table := [][]string{{"key", "requests", "input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "cost_usd"}}
	for _, row := range report.Rows {
		cells := []string{inert(row.Key)}
		for _, n := range []int64{row.Requests, row.Input, row.Output, row.CacheRead, row.CacheWrite5m, row.CacheWrite1h} {
			cells = append(cells, strconv.FormatInt(n, 10))
		}
		cost := ""
		if row.CostUSD != nil {
			cost = strconv.FormatFloat(*row.CostUSD, 'f', -1, 64)
		}
		table = append(table, append(cells, cost))
	}
	return csv.NewWriter(w).WriteAll(table)
}

// inert keeps a spreadsheet from reading a cell as a formula.
func inert(cell string) string {
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
