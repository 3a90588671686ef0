// Package packaging holds the scripts that lay out and package the programs.
package packaging

import (
	"bytes"
	"encoding/binary"
	"os"
	"testing"
	"unicode/utf16"

	"github.com/pitwall-tray/pitwall"
)

// wide encodes text as Windows' resources hold it.
func wide(text string) (encoded []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = binary.LittleEndian.AppendUint16(encoded, unit)
	}
	return encoded
}

func TestWindowsProgramsHaveAnIconAManifestAndThisVersion(t *testing.T) {
	version := pitwall.App().Version
	for _, program := range []string{"pitwall", "pitwall-window"} {
		resources, err := os.ReadFile("../cmd/" + program + "/resources_windows_amd64.syso")
		if err != nil {
			t.Fatal(err)
		}
		for what, mark := range map[string][]byte{
			"an icon":                []byte("\x89PNG"),
			"a manifest":             []byte(`level="asInvoker"`),
			"the version " + version: wide("ProductVersion\x00" + version + "\x00"),
		} {
			if !bytes.Contains(resources, mark) {
				t.Errorf("%s: got resources without %s, want it there: run packaging/windows-resources", program, what)
			}
		}
	}
}
