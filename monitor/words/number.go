// Package words holds the phrases and number formats that several packages share, so that all
// surfaces say the same. It decides nothing: which thing matters most, or why, is for the types of
// package state to say. A phrase that only one package uses belongs in that package.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Unknown stands for a figure that is not known.
const Unknown = "–"

// USD writes dollars: "$0.87", "<$0.01", "$1,204.50".
func USD(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	cents := int64(math.Round(usd * 100))
	return fmt.Sprintf("$%s.%02d", Count(cents/100), cents%100)
}

// Cost is USD for a figure that may be unknown.
func Cost(usd *float64) string { return Maybe(usd, USD) }

// Maybe formats a figure that may be unknown.
func Maybe[T any](value *T, format func(T) string) string {
	if value == nil {
		return Unknown
	}
	return format(*value)
}

// Count writes a whole number with separators: "12,345".
func Count[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Tokens writes a count in a few characters: "870", "3.2k", "109k", "1.2M".
func Tokens(n int64) string {
	size := float64(n)
	unit := ""
	for _, larger := range []string{"k", "M", "B"} {
		if size < 999.5 {
			break
		}
		size /= 1000
		unit = larger
	}
	if size < 9.95 {
		return OneDecimal(size) + unit
	}
	return fmt.Sprintf("%.0f%s", size, unit)
}

// Percent writes a whole percentage. It reads 100% only when that is reached.
func Percent(percent float64) string {
	if percent > 99 && percent < 100 {
		return "99%"
	}
	return fmt.Sprintf("%.0f%%", math.Round(percent))
}

// Bytes writes a size in the binary units that system monitors use: "340 MB", "13.1 GB".
func Bytes(n uint64) string {
	switch size := float64(n); {
	case size >= 1000<<20:
		return OneDecimal(size/(1<<30)) + " GB"
	case size >= 1000<<10:
		return fmt.Sprintf("%.0f MB", size/(1<<20))
	case size >= 1000:
		return fmt.Sprintf("%.0f kB", size/(1<<10))
	default:
		return fmt.Sprintf("%d B", n)
	}
}

// Plural writes a count with its noun: "1 thread", "2 threads", "3 processes".
func Plural[T int | int64](n T, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// OneDecimal writes "2.5", or "2" for a whole number.
func OneDecimal(x float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0")
}
