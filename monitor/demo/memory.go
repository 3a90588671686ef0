package demo

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

const shopIndex = `# Shop

## Active this week
- [Cart tax](cart_tax.md) - totals differ from the invoices by a cent
- Gift cards - waiting for the payment provider. Has the sandbox account arrived?
- Slow checkout on mobile
  - Q: Which query takes longest on the checkout page?

## How we work
- [Role](role.md) - runs the back end, new to React
- [Review style](review_style.md) - short findings first
- [Real database in tests](no_mocks.md) - mocks hid a broken migration
- [Old launch plan](launch_plan.md) - dates and owners

## Facts
`

// memory gives shop an index that is filling up, blog a small one, and an idle project one that is cut.
func (s *Stage) memory() (err error) {
	write := func(project, name, text string) {
		err = errors.Join(err, config.WriteFile(filepath.Join(claude.ProjectDir(s.Account, s.dir(project)), "memory", name), []byte(text)))
	}
	note := func(project, file, kind, name, description, text string) {
		write(project, file, fmt.Sprintf("---\nname: %s\ndescription: %s\ntype: %s\n---\n%s\n", name, description, kind, text))
	}
	write("shop", "MEMORY.md", shopIndex+facts(163))
	note("shop", "cart_tax.md", "project", "Cart tax", "Prices are net, and tax is added last",
		"Prices are net. Tax is added to the total and rounded once.\n\n## Tried so far\n- Rounding each line: a cent off on long carts\n"+
			"- Decimal in place of float: fixed two of three cases\n\n```\npytest -q tests/test_cart.py\n```\n\nQuestion: Do the invoices round each line, or only the total?")
	note("shop", "role.md", "user", "Role", "Runs the back end, new to React", "Explain front-end changes in back-end terms.")
	note("shop", "review_style.md", "feedback", "Review style", "How to report findings", "Short findings first, each with its file and line.")
	note("shop", "no_mocks.md", "feedback", "Real database in tests", "Mocks once hid a broken migration", "Run the tests against the database in the compose file.")
	note("shop", "dashboards.md", "reference", "Dashboards", "Where the sales figures are", "Sales figures are on the team dashboard.")
	write("blog", "MEMORY.md", "- [Tone](tone.md) - plain words, short posts\n")
	note("blog", "tone.md", "feedback", "Tone", "How posts should read", "Plain words and short posts.")
	write("warehouse", "MEMORY.md", facts(204)+"- [Stock count](stock_count.md) - runs on the first Monday\n")
	note("warehouse", "stock_count.md", "project", "Stock count", "Runs on the first Monday of the month", "No deploys while it runs.")
	return err
}

// facts makes that many lines of an index.
func facts(count int) string {
	parts := strings.Fields("cart checkout catalogue search invoice refund coupon shipping account wishlist review stock payment newsletter returns tracking pricing")
	claims := []string{
		"keeps money in whole cents", "is tested against the real database", "has its own migrations folder", "logs as JSON, without addresses",
		"sits behind a feature flag", "caches reads for a minute", "retries three times, then alerts", "stores its times in UTC",
		"pages its lists by cursor", "validates input at the edge", "has a fixture for empty states", "is deployed after the API", "needs two approvals",
	}
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "- The %s module %s\n", parts[i%len(parts)], claims[i%len(claims)])
	}
	return lines.String()
}
