package system

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// nameContainers says which container each forwarded port leads to. It asks Docker or Podman only
// when there is such a port.
func (s *Scan) nameContainers(rows []state.Listener) {
	var forwarded []*state.Listener
	for i := range rows {
		row := &rows[i]
		if row.PID == 0 {
			// Root's sockets are hidden, but the arguments of its docker-proxy name the port.
			if at := slices.IndexFunc(s.all, func(p *process) bool { return p.proxies(row.Port) }); at >= 0 {
				row.Process = s.describe(s.all[at])
			}
		}
		if row.Refusal == words.RefusedForwarder {
			forwarded = append(forwarded, row)
		}
	}
	ctx, cancel := context.WithTimeout(s.ctx, 2*time.Second)
	defer cancel()
	for _, engine := range []string{"docker", "podman"} {
		if len(forwarded) == 0 {
			return
		}
		list, _ := programs.Command(ctx, engine, "ps", "--format", "{{.Names}} {{.Ports}}").Output() // With no answer, the port stays unnamed.
		forwarded = slices.DeleteFunc(forwarded, func(row *state.Listener) bool {
			row.Container = redact.Line(containerOn(string(list), row.Port), 80)
			if row.Container != "" {
				row.Refusal = containerRefusal(engine, row.Container)
			}
			return row.Container != ""
		})
	}
}

func (p *process) proxies(port int) bool {
	return p.name == "docker-proxy" && strings.Contains(strings.Join(p.args(), " ")+" ", " -host-port "+strconv.Itoa(port)+" ")
}

// containerOn reads lines such as "web 0.0.0.0:8080->80/tcp, [::]:9000-9002->9000-9002/tcp".
func containerOn(list string, port int) string {
	for line := range strings.Lines(list) {
		name, mappings, _ := strings.Cut(line, " ")
		for mapping := range strings.FieldsSeq(mappings) {
			outside, inside, _ := strings.Cut(mapping, "->")
			first, last, _ := strings.Cut(outside[strings.LastIndexByte(outside, ':')+1:], "-")
			from, _ := strconv.Atoi(first)
			to, _ := strconv.Atoi(last)
			if strings.Contains(inside, "/tcp") && from <= port && port <= max(from, to) {
				return name
			}
		}
	}
	return ""
}

// containerRefusal names the container to stop in place of its port's forwarder.
func containerRefusal(engine, name string) string {
	return fmt.Sprintf("forwards for the container %s; run `%s stop %s`", name, engine, name)
}
