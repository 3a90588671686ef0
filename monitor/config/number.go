package config

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// Numbers are read as people type them, whichever of the comma and the point they use for decimals.
// One that could be meant in two ways is refused, since the user's habit is not known.
var (
	scaled = lazy.Regexp(`^([-+]?)(.*?) ?(k|thousand|m|million)?$`)
	// plain has at most one mark, which then starts the decimals.
	plain = lazy.Regexp(`^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?$`)
	// twoWays is a plain number whose mark could as well set off thousands.
	twoWays = lazy.Regexp(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// Each of grouped gives the digits with their marks, and the decimals. The last is the Indian way.
	grouped = []func() *regexp.Regexp{
		lazy.Regexp(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`),
		lazy.Regexp(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$`),
		lazy.Regexp(`^([1-9]\d{0,2}(?:[ _'’]\d{3})+)(?:[.,](\d+))?$`),
		lazy.Regexp(`^([1-9]\d?(?:,\d{2})+,\d{3})(?:\.(\d+))?$`),
	}
	notDigit     = lazy.Regexp(`\D`)
	listBreak    = lazy.Regexp(`(?:,?\s+(?:and\s+)?|[;/]\s*)+`)
	scales       = map[string]int64{"": 1, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
	unitsAsWords = map[string][]string{"$": {"usd", "dollars", "dollar"}, "%": {"percent"}, "tokens": {"token"}}
)

// tidy puts text in lower case, with one ordinary space between its words.
func tidy(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// parseNumber is exact, so that "1.1M" is a whole number. Where only whole numbers will do, "260.000" can mean but one thing.
func parseNumber(text, unit string, whole bool) (*big.Rat, error) {
	bare := tidy(text)
	for _, name := range append([]string{unit}, unitsAsWords[unit]...) {
		bare = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(bare, name), name))
	}
	parts := scaled().FindStringSubmatch(bare)
	sign, digits, scale := parts[1], parts[2], parts[3]
	mayHaveDecimals := !whole || scale != ""
	if mayHaveDecimals && twoWays().MatchString(digits) {
		small, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", "."), 64) // It has matched as a number.
		return nil, fmt.Errorf("%q can be read in two ways: write %s or %s", text, notDigit().ReplaceAllString(digits, "")+scale, writeDecimal(small, false)+scale)
	}
	n, ok := new(big.Rat).SetString(sign + withDecimalPoint(digits))
	if ok {
		n.Mul(n, big.NewRat(scales[scale], 1))
	}
	switch {
	case whole && (!ok || !n.IsInt()):
		return nil, fmt.Errorf("%q is not a whole number such as 2, 260,000 or 3M", text)
	case !ok:
		return nil, fmt.Errorf("%q is not a number such as 2 or 2.50", text)
	}
	return n, nil
}

// withDecimalPoint writes digits and their marks as Go does, and gives nothing for what is no number.
func withDecimalPoint(digits string) string {
	for _, form := range grouped {
		if parts := form().FindStringSubmatch(digits); parts != nil {
			return notDigit().ReplaceAllString(parts[1], "") + "." + parts[2] + "0"
		}
	}
	if plain().MatchString(digits) {
		return strings.ReplaceAll(digits, ",", ".")
	}
	return ""
}

func parseWhole(text, unit string) (int64, error) {
	n, err := parseNumber(text, unit, true)
	if err != nil {
		return 0, err
	}
	if !n.Num().IsInt64() {
		return 0, fmt.Errorf("%q is too large", text)
	}
	return n.Num().Int64(), nil
}

func parseDecimal(text, unit string) (float64, error) {
	n, err := parseNumber(text, unit, false)
	if err != nil {
		return 0, err
	}
	value, _ := n.Float64() // The nearest will do.
	return value, nil
}

// parseDecimals reads a list such as "75, 90" or "75% and 90%".
func parseDecimals(text, unit string) ([]float64, error) {
	values := []float64{}
	spaced := text
	if unit != "" {
		spaced = strings.NewReplacer(" "+unit, " ", unit, " ").Replace(text)
		spaced = strings.ReplaceAll(spaced, " ,", ", ")
	}
	for _, part := range listBreak().Split(spaced, -1) {
		items := strings.FieldsFunc(part, func(r rune) bool { return r == ',' })
		if len(items) == 2 && !strings.Contains(part, ".") {
			return nil, fmt.Errorf("%q can be read in two ways: write %q for two numbers, or %s for one", part, strings.Join(items, ", "), strings.Join(items, "."))
		}
		for _, item := range items {
			value, err := parseDecimal(item, unit)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
	}
	return values, nil
}

// writeDecimal gives money its two decimals, and adds a zero to a number that could be read in two ways.
func writeDecimal(value float64, money bool) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	_, decimals, _ := strings.Cut(text, ".")
	lacksCent := money && len(decimals) == 1
	if twoWays().MatchString(text) || lacksCent {
		return text + "0"
	}
	return text
}
