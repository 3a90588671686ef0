package notifieritem

import (
	"maps"
	"sync"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
)

// properties are the read-only properties of an object that has one interface. Those of godbus's
// own package are changed in place, which races with an answer that is still being written.
type properties struct {
	mu     sync.Mutex
	values map[string]dbus.Variant
}

func newProperties(values map[string]any) *properties {
	p := &properties{values: map[string]dbus.Variant{}}
	for name, value := range values {
		p.set(name, value)
	}
	return p
}

func (p *properties) set(name string, value any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.values[name] = dbus.MakeVariant(value)
}

func (p *properties) export(conn *dbus.Conn, path dbus.ObjectPath) error {
	return conn.ExportMethodTable(map[string]any{"Get": p.get, "GetAll": p.getAll}, path, "org.freedesktop.DBus.Properties")
}

func (p *properties) get(_, name string) (dbus.Variant, *dbus.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	value, known := p.values[name]
	if !known {
		return value, prop.ErrPropNotFound
	}
	return value, nil
}

func (p *properties) getAll(string) (map[string]dbus.Variant, *dbus.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.values), nil
}
