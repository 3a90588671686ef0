package system

import (
	"context"
	"net/netip"

	"github.com/shirou/gopsutil/v3/net"
)

// readSockets lists the TCP sockets, which Windows gives with their holders. It has no such list
// of Unix sockets or of named pipes, so any server there may have clients that do not show.
func readSockets(ctx context.Context, _ []*process, scope socketScope) (all []*socket, err error) {
	endpoint := func(address net.Addr) netip.AddrPort {
		ip, _ := netip.ParseAddr(address.IP) // A listener has no remote address.
		return netip.AddrPortFrom(ip.Unmap(), uint16(address.Port))
	}
	connections, err := net.ConnectionsWithContext(ctx, "tcp")
	for _, one := range connections {
		if one.Status == "LISTEN" || one.Status == "ESTABLISHED" {
			all = append(all, &socket{pids: []int{int(one.Pid)}, listening: one.Status == "LISTEN", local: endpoint(one.Laddr), remote: endpoint(one.Raddr)})
		}
	}
	if err == nil && scope == allSockets {
		err = errNoUnixSockets
	}
	return all, err
}
