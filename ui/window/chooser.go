package window

import (
	"errors"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
)

// fileRequest is what a file chooser is asked for.
type fileRequest struct {
	title string
	// dir is the folder that it starts in.
	dir string
	// saveAs is the name that is suggested for a new file. It is empty when a folder is wanted.
	saveAs string
}

// errNoChooser says that the desktop has no file chooser to offer.
var errNoChooser = errors.New("the desktop has no file chooser")

// chooseFolder asks for a folder, and calls use on the UI thread unless the user cancels.
func (w *Window) chooseFolder(use func(path string)) {
	home, _ := os.UserHomeDir() // With no home, the chooser starts where it likes.
	w.chooseFile(fileRequest{title: "Choose a folder", dir: home}, use)
}

// chooseSaveFile asks where to save a file, and calls save on the UI thread unless the user cancels.
// The chooser has asked before it names a file that exists, so save should replace what is there.
func (w *Window) chooseSaveFile(suggestedName string, save func(path string)) {
	dir, _ := os.UserHomeDir() // With no home, the chooser starts where it likes.
	downloads := filepath.Join(dir, "Downloads")
	if _, err := os.Stat(downloads); err == nil {
		dir = downloads
	}
	w.chooseFile(fileRequest{title: "Save as", dir: dir, saveAs: suggestedName}, save)
}

// chooseFile opens the desktop's own chooser, or Fyne's where that fails.
func (w *Window) chooseFile(request fileRequest, use func(path string)) {
	if w.choosing {
		w.Toast("A file chooser is open already.")
		return
	}
	// A window that stays on top would cover the chooser.
	w.setCompact(false)
	w.choosing = true
	w.running++
	choose := w.choose
	go func() {
		path, err := choose(request)
		w.post(func() {
			w.choosing = false
			w.running--
			if err != nil {
				w.chooseInWindow(request, use)
			} else if path != "" {
				use(path)
			}
			w.Redraw()
		})
	}()
}

// chooseInWindow opens Fyne's chooser over the page.
func (w *Window) chooseInWindow(request fileRequest, use func(path string)) {
	size := w.native.Canvas().Size().SubtractWidthHeight(64, 64).Min(fyne.NewSize(760, 520))
	dismiss := w.Underlay(size)
	chooser := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		dismiss()
		w.tell(nil, err)
		if err == nil && folder != nil {
			use(folder.Path())
		}
		w.Redraw()
	}, w.native)
	if request.saveAs != "" {
		chooser = dialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
			dismiss()
			w.tell(nil, err)
			if err == nil && file != nil {
				_ = file.Close() // Fyne has opened the file, and nothing has been written to it.
				use(file.URI().Path())
			}
			w.Redraw()
		}, w.native)
		chooser.SetFileName(request.saveAs)
	}
	if dir, err := storage.ListerForURI(storage.NewFileURI(request.dir)); err == nil {
		chooser.SetLocation(dir)
	}
	chooser.SetTitleText(request.title)
	chooser.SetView(dialog.ListView)
	chooser.Show()
	chooser.Resize(size)
}
