//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	metricsPort    = 9464
	prometheusPort = 9465
)

// fetch gives a page on loopback, or "" while there is none.
func fetch(port int, path string) string {
	response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d%s", port, path)) //nolint:noctx // Both servers bound a request.
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

// promValues gives the numbers that Prometheus answers a query with.
func promValues(query string) (values []float64) {
	answer := fetch(prometheusPort, "/api/v1/query?query="+url.QueryEscape(query))
	for _, value := range gjson.Get(answer, "data.result.#.value.1").Array() {
		if !math.IsNaN(value.Float()) {
			values = append(values, value.Float())
		}
	}
	return values
}

func awaitPromValue(t *testing.T, query string, want float64) {
	t.Helper()
	eventually(t, fmt.Sprint(query, " to be ", want), func() bool {
		got := promValues(query)
		return len(got) == 1 && math.Abs(got[0]-want) < 1e-9
	})
}

// dashboardQueries gives each query of the dashboard, with its variables filled in as Grafana would.
func dashboardQueries(t *testing.T, path string) (queries []string) {
	text, err := os.ReadFile(path)
	must(t, err)
	variables := strings.NewReplacer("$__range", "1h", "$__interval", "15m", "$instance", ".*", "$machine", ".*", "$project", ".*")
	for _, query := range gjson.GetBytes(text, "panels.#.targets.#.expr|@flatten").Array() {
		queries = append(queries, variables.Replace(query.Str))
	}
	for _, list := range regexp.MustCompile(`label_values\((\w+), (\w+)\)`).FindAllStringSubmatch(string(text), -1) {
		queries = append(queries, fmt.Sprintf(`%s{%s!=""}`, list[1], list[2]))
	}
	if len(queries) == 0 {
		t.Fatal("got no queries in the dashboard, want some")
	}
	return queries
}

func TestARealPrometheusScrapesTheMetrics(t *testing.T) {
	if _, err := exec.LookPath("promtool"); err != nil {
		t.Skip("Prometheus is not installed")
	}
	contrib, err := filepath.Abs("../contrib")
	must(t, err)
	rules := filepath.Join(contrib, "prometheus", "pitwall.rules.yml")
	w := newWorld(t)
	w.run("promtool", "check", "rules", rules)
	w.run("promtool", "test", "rules", filepath.Join(contrib, "prometheus", "pitwall.rules.test.yml"))

	const settings = "[machines]\nbox = \"false\"\n" // It is never in reach.
	w.write(w.paths.Config, settings)
	resets := time.Now().Add(time.Hour)
	w.api.SetLimits(fakeapi.Window{Percent: 25, ResetsAt: resets}, fakeapi.Window{Percent: 41, ResetsAt: resets})
	w.api.On("private plans", fakeapi.Reply{Text: "Done.", Usage: state.Tokens{Input: 100, Output: 700, CacheRead: 9000, CacheWrite1h: 2000}})
	w.pitwall("connect")
	first := w.print("private plans")

	w.start("pitwall", "metrics", "--listen", fmt.Sprint(metricsPort))
	scraping := fmt.Sprintf("{rule_files: [%q], scrape_configs: [{job_name: pitwall, scrape_interval: 1s, static_configs: [{targets: ['localhost:%d']}]}]}", rules, metricsPort)
	w.start("prometheus", "--config.file", w.write("~/prometheus.yml", scraping), "--storage.tsdb.path", w.path("~/tsdb"),
		fmt.Sprint("--web.listen-address=127.0.0.1:", prometheusPort))
	awaitPromValue(t, "sum(pitwall_history_cost_usd)", first.Get("total_cost_usd").Float())
	awaitPromValue(t, "sum(pitwall_cost_usd_total)", 0)

	// The counters go on through a tray's life, and through a cut in the price.
	tray := w.tray()
	second := w.print("private plans")
	awaitPromValue(t, "sum(pitwall_cost_usd_total)", second.Get("total_cost_usd").Float())
	must(t, tray.Kill())
	model := w.json("usage", "--by", "model").Get("rows.0.key").Str
	w.write(w.paths.Config, settings+fmt.Sprintf("[prices.%q]\ninput = 0.01\noutput = 0.01\n", model))
	eventually(t, "the history to be repriced", func() bool { return len(promValues("sum(pitwall_history_cost_usd) < 0.001")) > 0 })
	awaitPromValue(t, "sum(pitwall_cost_usd_total)", second.Get("total_cost_usd").Float())
	awaitPromValue(t, `sum(pitwall_tokens_total{type="output",project="shop",machine="local",client="claude"})`, 700)
	awaitPromValue(t, "sum(resets(pitwall_cost_usd_total[1h]))", 0)

	for _, query := range dashboardQueries(t, filepath.Join(contrib, "grafana", "pitwall.json")) {
		eventually(t, "data for "+query, func() bool { return len(promValues(query)) > 0 })
	}
	text := fetch(metricsPort, "/metrics")
	w.run("sh", "-c", "promtool check metrics < "+w.write("~/scrape.txt", text))
	for _, private := range []string{w.home, "private plans", first.Get("session_id").Str} {
		if strings.Contains(text, private) {
			t.Errorf("got %q in the metrics, want it left out", private)
		}
	}
}
