package system

import (
	"context"

	"github.com/shirou/gopsutil/v3/net"
)

// sockets lists the listening sockets, which Windows gives with their holders.
func sockets(ctx context.Context, _ []*process) (found []socket, err error) {
	connections, err := net.ConnectionsWithContext(ctx, "tcp")
	for _, one := range connections {
		if one.Status == "LISTEN" {
			found = append(found, socket{pid: int(one.Pid), port: int(one.Laddr.Port), address: one.Laddr.IP})
		}
	}
	return found, err
}
