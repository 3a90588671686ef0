// Package pitwall gives the app's name, id and version, from FyneApp.toml.
package pitwall

import (
	_ "embed"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed FyneApp.toml
var metadata []byte

// Details identify the app.
type Details struct{ Name, ID, Version string }

// App returns them.
var App = sync.OnceValue(func() Details {
	var file struct{ Details Details }
	if err := toml.Unmarshal(metadata, &file); err != nil {
		panic(err)
	}
	return file.Details
})
