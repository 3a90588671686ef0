package system

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// The states of a socket, which Unix sockets borrow from TCP.
const (
	stateEstablished = 1
	stateListen      = 10
)

// socketTable lists the sockets, with their inodes as ids and with no holders. Netlink gives just
// those that are asked for, but some kernels and sandboxes have only /proc.
func socketTable(scope socketScope) ([]*socket, error) {
	states := uint32(1 << stateListen)
	if scope == allSockets {
		states |= 1 << stateEstablished
	}
	all, err := tcpSockets(states)
	if err != nil {
		all, err = procSockets()
	}
	if err != nil || scope == tcpListeners {
		return all, err
	}
	local, err := unixSockets(states)
	if err != nil {
		err = errors.Join(errNoUnixSockets, err)
	}
	return append(all, local...), err
}

// askNetlink sends a request of sock_diag(7), and passes each reply of at least that size to take.
func askNetlink(request any, replySize int, take func(reply []byte)) error {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	header := unix.NlMsghdr{
		Len: uint32(unix.SizeofNlMsghdr + binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP,
	}
	packet, _ := binary.Append(nil, binary.NativeEndian, header) // Both have a fixed size.
	packet, _ = binary.Append(packet, binary.NativeEndian, request)
	if _, err := unix.Write(fd, packet); err != nil {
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
			take(reply)
		}
	}
}

// tcpSockets sends an inet_diag_req_v2 for each family, and reads each inet_diag_msg.
func tcpSockets(states uint32) (all []*socket, err error) {
	const replySize = 72
	for _, family := range []byte{unix.AF_INET, unix.AF_INET6} {
		endpoint := func(address, port []byte) netip.AddrPort {
			ip := netip.AddrFrom16([16]byte(address)).Unmap()
			if family == unix.AF_INET {
				ip = netip.AddrFrom4([4]byte(address))
			}
			return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(port))
		}
		request := struct {
			Family, Protocol, _, _ byte
			States                 uint32
			_                      [48]byte
		}{Family: family, Protocol: unix.IPPROTO_TCP, States: states}
		err := askNetlink(request, replySize, func(reply []byte) {
			all = append(all, &socket{
				listening: reply[1] == stateListen,
				local:     endpoint(reply[8:], reply[4:]),
				remote:    endpoint(reply[24:], reply[6:]),
				id:        uint64(binary.NativeEndian.Uint32(reply[68:])),
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// unixSockets sends a unix_diag_req, and reads each unix_diag_msg with its attributes.
func unixSockets(states uint32) (all []*socket, err error) {
	const (
		replySize                       = 16
		showName, showPeer, showPending = 0x1, 0x4, 0x8
		attrName, attrPeer, attrPending = 0, 2, 3
	)
	request := struct {
		Family, _, _, _ byte
		States, _, Show uint32
		_               [8]byte
	}{Family: unix.AF_UNIX, States: states, Show: showName | showPeer | showPending}
	err = askNetlink(request, replySize, func(reply []byte) {
		values := attributes(reply[replySize:])
		one := &socket{
			listening: reply[2] == stateListen,
			id:        uint64(binary.NativeEndian.Uint32(reply[4:])),
			peer:      uint64(number(values[attrPeer])),
			// An abstract name begins with a zero byte, which is written as @.
			path: strings.ReplaceAll(strings.TrimRight(string(values[attrName]), "\x00"), "\x00", "@"),
		}
		all = append(all, one)
		// A connection that waits to be accepted has no socket on the server's side yet.
		for client := range slices.Chunk(values[attrPending], 4) {
			all = append(all, &socket{path: one.path, peer: uint64(number(client))})
		}
	})
	return all, err
}

// attributes reads the first few kinds of netlink attribute, each at the index of its type.
func attributes(list []byte) (values [4][]byte) {
	for len(list) >= unix.SizeofNlAttr {
		size := int(binary.NativeEndian.Uint16(list))
		kind := int(binary.NativeEndian.Uint16(list[2:]))
		if size < unix.SizeofNlAttr || size > len(list) {
			break
		}
		if kind < len(values) {
			values[kind] = list[unix.SizeofNlAttr:size]
		}
		padded := (size + 3) &^ 3
		list = list[min(padded, len(list)):]
	}
	return values
}

func procSockets() ([]*socket, error) {
	v4, err := os.ReadFile("/proc/net/tcp")
	v6, _ := os.ReadFile("/proc/net/tcp6") // It is missing when IPv6 is off.
	return parseSockets(string(v4) + string(v6)), err
}

// parseSockets reads the listening and the established rows of /proc/net/tcp.
func parseSockets(table string) (all []*socket) {
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) < 10 {
			continue
		}
		state, _ := strconv.ParseUint(fields[3], 16, 8)
		one := &socket{listening: state == stateListen, local: parseEndpoint(fields[1]), remote: parseEndpoint(fields[2])}
		one.id, _ = strconv.ParseUint(fields[9], 10, 64)
		if one.isTCP() && (one.listening || state == stateEstablished) {
			all = append(all, one)
		}
	}
	return all
}

// parseEndpoint reads "0100007F:10E1". For anything else its result is not valid.
func parseEndpoint(text string) netip.AddrPort {
	host, digits, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(host)
	for word := raw; len(word) >= 4; word = word[4:] { // Each word is printed as a native number.
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, _ := netip.AddrFromSlice(raw)
	port, _ := strconv.ParseUint(digits, 16, 16)
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}
