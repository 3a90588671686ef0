package metrics

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	loopback = "127.0.0.1"
	// patience bounds one request, so that neither a frozen tray nor a slow reader holds up the next.
	patience = time.Minute
)

// A Reader gives the metrics as of now.
type Reader func(context.Context) ([]state.Metric, error)

// A Server answers GET /metrics. It has no login, so where it listens decides who can read it. A web
// page can still reach it there, by pointing a name of its own at that address, so it answers only
// to IP addresses and to the names that it was given.
type Server struct {
	listener net.Listener
	names    []string
}

// Listen binds PORT, :PORT or HOST:PORT. With no host it binds loopback. Requests may call the
// Server localhost, that host, or one of the names.
func Listen(ctx context.Context, address string, names []string) (*Server, error) {
	host, port, err := splitAddress(address)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, err
	}
	return &Server{listener: listener, names: append([]string{"localhost", host}, names...)}, nil
}

func splitAddress(address string) (host, port string, err error) {
	port = address
	if strings.Contains(address, ":") {
		host, port, err = net.SplitHostPort(address)
	}
	if _, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil {
		return "", "", fmt.Errorf("cannot listen on %q: give a port such as 9464, or an address such as 0.0.0.0:9464", address)
	}
	return cmp.Or(host, loopback), port, nil
}

// URL is where the metrics are.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/metrics" }

// IsPrivate reports whether only this machine can reach the Server.
func (s *Server) IsPrivate() bool {
	address, isTCP := s.listener.Addr().(*net.TCPAddr)
	return isTCP && address.IP.IsLoopback()
}

// Serve answers until ctx ends. It calls read for one request at a time, and never after it has returned.
func (s *Server) Serve(ctx context.Context, read Reader) error {
	turn := make(chan struct{}, 1)
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", http.RedirectHandler("/metrics", http.StatusFound))
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		answer(w, r, func(ctx context.Context) ([]state.Metric, error) {
			select {
			case turn <- struct{}{}:
				defer func() { <-turn }()
				return read(ctx)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
	})
	server := &http.Server{
		Handler: s.checkingHost(routes), ReadTimeout: patience, WriteTimeout: 2 * patience, IdleTimeout: 5 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(s.listener)
	turn <- struct{}{}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) checkingHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
		_, notAnIP := netip.ParseAddr(host)
		isKnown := slices.ContainsFunc(s.names, func(name string) bool { return strings.EqualFold(name, host) })
		if notAnIP != nil && !isKnown {
			http.Error(w, "Pitwall does not answer to this name. Use its IP address, or start it with --allow-host NAME.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func answer(w http.ResponseWriter, r *http.Request, read Reader) {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	var text bytes.Buffer
	metrics, err := read(ctx)
	if err == nil {
		err = Write(&text, metrics)
	}
	if err != nil { // The reason may hold a path, so it stays on this machine.
		slog.Warn("cannot answer a scrape", "error", redact.Text(err.Error()))
		http.Error(w, "Pitwall cannot read its metrics. Its own output says why.", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", string(expfmt.NewFormat(expfmt.TypeTextPlain)))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = text.WriteTo(w) // A scraper that has gone needs no answer.
}
