// Smoke checks an installed Pitwall on the desktop that it runs on. For each way of starting the tray,
// it tries doctor, status, ports, kill and quit. It uses a scratch home, and ends only what it started.
//
//	go run ./scripts/smoke [-app Pitwall.app] PITWALL
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"time"
)

// standInVariable makes this program stand in for a session, or for a server that one left.
const standInVariable = "PITWALL_SMOKE_STAND_IN"

// A start is one way to start the tray.
type start struct {
	name string
	run  func(*trial, context.Context) error
}

func main() {
	log.SetFlags(0)
	if role := os.Getenv(standInVariable); role != "" {
		standIn(role)
		return
	}
	app := flag.String("app", "", "on macOS, also open this app as the Finder does")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: smoke [-app Pitwall.app] PITWALL")
	}
	starts := []start{{"pitwall tray", (*trial).startInTerminal}, {"pitwall", (*trial).startApart}}
	if *app != "" {
		starts = append(starts, start{"the Finder", func(t *trial, ctx context.Context) error { return t.startAsApp(ctx, *app) }})
	}
	for _, start := range starts {
		log.Printf("=== started by %s", start.name)
		if err := try(flag.Arg(0), start); err != nil {
			log.Fatal("FAIL: ", err)
		}
	}
	log.Print("PASS")
}

func try(program string, start start) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	t, err := newTrial(program)
	if err != nil {
		return err
	}
	defer func() { t.cleanUp(err != nil) }()
	for _, step := range []struct {
		name string
		run  func(*trial, context.Context) error
	}{
		{"a session", (*trial).playSession},
		{"start", start.run},
		{"doctor", (*trial).checkDoctor},
		{"status", (*trial).checkStatus},
		{"ports", (*trial).checkPorts},
		{"kill", (*trial).checkKill},
		{"quit", (*trial).checkQuit},
	} {
		if err := step.run(t, ctx); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		log.Print("ok ", step.name)
	}
	return nil
}

// standIn prints its port, or 0 if it is no server, and runs until its input closes.
func standIn(role string) {
	port := 0
	if role == "server" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			log.Fatal(err)
		}
		defer listener.Close()
		if address, is := listener.Addr().(*net.TCPAddr); is {
			port = address.Port
		}
	}
	fmt.Println(port)
	_, _ = io.Copy(io.Discard, os.Stdin) // An error ends it too.
}
