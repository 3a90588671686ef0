package metrics

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAnAddressWithNoHostIsLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"9464": "127.0.0.1 9464", ":9464": "127.0.0.1 9464", "0.0.0.0:9464": "0.0.0.0 9464", "[::1]:80": "::1 80",
		"": "an error", ":": "an error", "localhost": "an error", "70000": "an error", "http://a:1": "an error",
	} {
		host, port, err := splitAddress(address)
		got := host + " " + port
		if err != nil {
			got = "an error"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", address, got, want)
		}
	}
}

// serve starts a Server, and gives a way to ask it under a name.
func serve(t *testing.T, read Reader) func(host string) (status int, body string) {
	server, err := Listen(t.Context(), "0", []string{"desk.example"})
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), read) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Errorf("Serve: got %v, want no error", err)
		}
	})
	return func(host string) (int, string) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL(), nil)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(body)
	}
}

func TestOnlyKnownNamesAreAnswered(t *testing.T) {
	get := serve(t, func(context.Context) ([]state.Metric, error) {
		samples := []state.Sample{{Labels: map[string]string{"project": `a"b`, "client": "claude"}, Value: 2}}
		return []state.Metric{{Name: "pitwall_x_total", Help: "Some.", Counter: true, Samples: samples}}, nil
	})
	const want = "# HELP pitwall_x_total Some.\n# TYPE pitwall_x_total counter\n" + `pitwall_x_total{client="claude",project="a\"b"} 2` + "\n"
	for _, host := range []string{"127.0.0.1:9464", "localhost", "[::1]:9464", "Desk.example.:9464"} {
		if _, got := get(host); got != want {
			t.Errorf("as %s: got %q, want %q", host, got, want)
		}
	}
	for _, host := range []string{"page.example:9464", "localhost.page.example", "127.0.0.1.page.example"} {
		if got, _ := get(host); got != http.StatusForbidden {
			t.Errorf("as %s: got status %d, want 403", host, got)
		}
	}
}

func TestAFailureIsNoEmptyScrapeAndNamesNoPath(t *testing.T) {
	get := serve(t, func(context.Context) ([]state.Metric, error) { return nil, errors.New("/home/ada is gone") })
	if status, body := get("localhost"); status != http.StatusServiceUnavailable || strings.Contains(body, "ada") {
		t.Errorf("got %d %q, want 503 without the reason", status, body)
	}
}
