package words

import (
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// RAM writes "RAM 13.1 / 16 GB", or nothing while that is unknown.
func RAM(ram state.RAM) string {
	if ram.Total == 0 {
		return ""
	}
	return "RAM " + oneDecimal(float64(ram.Used)/(1<<30)) + " / " + oneDecimal(float64(ram.Total)/(1<<30)) + " GB"
}

// Leak writes a leak's row: "Leaked: node on :4321 in ~/blog, 2h".
func Leak(leak state.Leak, now time.Time) string {
	age, _, _ := strings.Cut(Minutes(now.Sub(leak.StartedAt)), " ")
	return "Leaked: " + Process(leak.Name, leak.Ports, leak.Cwd) + ", " + age
}

// Process names a process by what its user knows of it: "node on :4321 in ~/blog".
func Process(name string, ports []int, cwd string) string {
	if len(ports) > 0 {
		name += " on " + Ports(ports)
	}
	if cwd != "" {
		name += " in " + Path(cwd)
	}
	return name
}

// Ports writes ":3000, :9229".
func Ports(ports []int) string {
	names := make([]string, len(ports))
	for i, port := range ports {
		names[i] = ":" + strconv.Itoa(port)
	}
	return strings.Join(names, ", ")
}
