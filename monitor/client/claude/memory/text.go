package memory

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxTextShown is how many characters of a file the reader shows.
const maxTextShown = 60_000

// Text gives a memory's Markdown, masked and without its frontmatter.
func Text(page state.MemoryPage) (string, error) {
	if !filepath.IsAbs(page.Dir) || !filepath.IsLocal(page.Path) || !strings.HasSuffix(page.Path, extension) {
		return "", fmt.Errorf("%q is not a file of the memory folder", page.Path)
	}
	whole, err := readText(filepath.Join(page.Dir, page.Path), maxFile)
	if err != nil {
		return "", err
	}
	_, body := splitFrontmatter(whole)
	return redact.Cut(redact.Text(strings.TrimPrefix(body, byteOrderMark)), maxTextShown), nil
}
