package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"
)

// statedInFont stands for the licence file of a font that comes with none, and states its terms itself.
const statedInFont = ""

// fontLicences gives the licence file of each font, relative to the root of its module. A module's own
// licence seldom covers its fonts, and no rule tells which of its other files does, so each is listed.
var fontLicences = map[string]string{
	"DejaVuSansMono-Powerline.ttf": "theme/font/LICENSE_DejaVu-Powerline.txt",
	"EmojiOneColor.otf":            statedInFont,
	"InterSymbols-Regular.ttf":     "theme/font/LICENSE_Inter.txt",
	"LiberationMono-Regular.ttf":   "LICENSE-SIL",
	"NotoSans-Bold.ttf":            "theme/font/LICENSE.txt",
	"NotoSans-BoldItalic.ttf":      "theme/font/LICENSE.txt",
	"NotoSans-Italic.ttf":          "theme/font/LICENSE.txt",
	"NotoSans-Regular.ttf":         "theme/font/LICENSE.txt",
}

func isFont(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return slices.Contains([]string{".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}, extension)
}

// fontNotices gives a font's copyright, which only the font itself may hold, and its licence.
func fontNotices(file string, module *goModule) ([]notice, error) {
	licenceFile, listed := fontLicences[filepath.Base(file)]
	if !listed {
		return nil, fmt.Errorf("found no licence for the font %s: add it to fontLicences", file)
	}
	copyright, err := fontNames(file, sfnt.NameIDCopyright)
	if err != nil {
		return nil, err
	}
	if licenceFile == statedInFont {
		terms, err := fontNames(file, sfnt.NameIDLicense, sfnt.NameIDLicenseURL)
		return []notice{{"The font's copyright", copyright}, {"The font's licence", terms}}, err
	}
	licence, err := os.ReadFile(filepath.Join(module.Dir, licenceFile))
	return []notice{{"The font's copyright", copyright}, {licenceFile, string(licence)}}, err
}

// fontNames reads entries of a font's name table, one to a line. It fails if any is missing.
func fontNames(file string, ids ...sfnt.NameID) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	font, err := sfnt.Parse(data)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", file, err)
	}
	var lines []string
	for _, id := range ids {
		line, err := font.Name(nil, id)
		if err != nil {
			return "", fmt.Errorf("reading entry %d of the name table of %s: %w", id, file, err)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}
