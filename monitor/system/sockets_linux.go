package system

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// socketTable lists the listening sockets by inode. Netlink gives just those, where /proc walks
// the kernel's whole table of connections, but some kernels and sandboxes have only /proc.
func socketTable() (map[string]socket, error) {
	listening := map[string]socket{}
	if askNetlink(unix.AF_INET, listening) == nil && askNetlink(unix.AF_INET6, listening) == nil {
		return listening, nil
	}
	return procSockets()
}

// askNetlink adds one family's listeners, by the structures of sock_diag(7).
func askNetlink(family byte, listening map[string]socket) error {
	const listenState, requestSize, replySize = 10, 56, 72
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, _ := binary.Append(nil, binary.NativeEndian, struct { // Its size is fixed.
		Header                 unix.NlMsghdr
		Family, Protocol, _, _ byte
		States                 uint32
		_                      [48]byte
	}{
		Header: unix.NlMsghdr{Len: unix.SizeofNlMsghdr + requestSize, Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP},
		Family: family, Protocol: unix.IPPROTO_TCP, States: 1 << listenState,
	})
	if _, err := unix.Write(fd, request); err != nil {
		return err
	}
	for buffer := make([]byte, 32<<10); ; {
		size, err := unix.Read(fd, buffer)
		if err != nil {
			return err
		}
		messages, _ := syscall.ParseNetlinkMessage(buffer[:size]) // The kernel sends whole ones.
		for _, message := range messages {
			reply := message.Data
			switch {
			case message.Header.Type == unix.NLMSG_DONE && len(reply) >= 4 && binary.NativeEndian.Uint32(reply) == 0:
				return nil
			case message.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(reply) < replySize:
				return errors.ErrUnsupported
			}
			address := netip.AddrFrom16([16]byte(reply[8:])).Unmap()
			if family == unix.AF_INET {
				address = netip.AddrFrom4([4]byte(reply[8:]))
			}
			inode := strconv.FormatUint(uint64(binary.NativeEndian.Uint32(reply[68:])), 10)
			listening[inode] = socket{port: int(binary.BigEndian.Uint16(reply[4:])), address: address.String()}
		}
	}
}

func procSockets() (map[string]socket, error) {
	v4, err := os.ReadFile("/proc/net/tcp")
	v6, _ := os.ReadFile("/proc/net/tcp6") // It is missing when IPv6 is off.
	return parseSockets(string(v4) + string(v6)), err
}

// parseSockets reads the listening rows of /proc/net/tcp, by inode.
func parseSockets(table string) map[string]socket {
	listening := map[string]socket{}
	for line := range strings.Lines(table) {
		if !strings.Contains(line, " 0A ") {
			continue
		}
		fields := strings.Fields(line)
		if len(fields) < 10 || fields[3] != "0A" {
			continue
		}
		host, number, _ := strings.Cut(fields[1], ":")
		raw, _ := hex.DecodeString(host)
		for word := raw; len(word) >= 4; word = word[4:] { // Each word is printed as a native number.
			binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
		}
		address, valid := netip.AddrFromSlice(raw)
		if port, err := strconv.ParseUint(number, 16, 16); valid && err == nil {
			listening[fields[9]] = socket{port: int(port), address: address.Unmap().String()}
		}
	}
	return listening
}
