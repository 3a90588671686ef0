//go:build !linux

package tray

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// showIcon runs the OS's event loop on the main thread until ctx ends.
func showIcon(ctx context.Context, backend state.Backend, press func(state.Button)) {
	if !desktop.HasDisplay() {
		<-ctx.Done()
		return
	}
	onOpen(func() { press(state.Open.Button("", state.View{})) })
	runIcon(ctx, func() { newStatusItem(systrayIcon{}, press).follow(ctx, backend) })
}
