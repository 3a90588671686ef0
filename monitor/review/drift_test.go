//go:build unix

package review

import (
	"math"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

func TestWhichPromptsChangeTheTopic(t *testing.T) {
	cart := []string{"Fix the tax rounding in the shopping cart", "Show the cart total with its currency"}
	for _, c := range []struct {
		before []string
		prompt string
		drifts bool
	}{
		{cart, "Write a haiku about autumn leaves", true},
		{cart, "Set up Terraform for the staging Kubernetes cluster", true},
		{cart[:1], "Write a haiku about autumn leaves", true},
		{cart, "ok, can you write a script that resizes the photos in this folder?", true},
		{cart, "The Docker image takes minutes to pull on arm64. Profile it and shrink it.", true},
		{cart, "Unrelated, but is this cart icon licensed under Creative Commons?", true},

		// Each of these has words enough of its own, but leans on the conversation.
		{cart, "ugh, is that risky because of circular imports?", false},
		{cart, "oh whoops, accidentally switched terminals, sorry", false},
		{cart, "write down a summary so we can resume tomorrow", false},
		{cart, "would it survive concurrent writers on a network volume?", false},
		{cart, "Wrap these in a transaction with serializable isolation", false},
		{cart, "Use banker's arithmetic with decimal precision instead", false},
		{cart, "B) nested under locale overrides, with British spelling", false},
		{cart, "File an issue for Dana's squad, quarterly roadmap milestone", false},
		{cart, "TypeError: undefined property accessed during hydration render", false},
		{cart, "Downloading registry/blob@v2 sha=9f2 -> /var/cache/oci [denied] quota exceeded", false},
		{cart, "parseLocale() allocates a buffer per invocation, starving the collector", false},
		{[]string{"Look at vat_table"}, "Generate vat_table nightly from the European Commission's published spreadsheet, skipping overseas territories", false},

		{cart, "Round taxes on discounted carts differently", false},
		{cart, "Rename the discountedSubtotal helper and document its invariants", false}, // Claude's own word.
		{cart, "continue", false},
		{cart, "Yes please, go ahead and do all of that now, thanks", false},
		{cart, "run the tests, fix the lint errors, commit and push", false},
		{cart, "/deploy staging cluster eastern region", false},
		{cart, "What is this?\n```\nsegmentation violation goroutine runtime stack\n```", false},
		{[]string{"Korrigiere die Steuer im Warenkorb", "Zeige die Summe des Warenkorbs"}, "Schreibe ein Gedicht über Herbstblätter", true},
		{[]string{"Korrigiere die Steuer im Warenkorb", "Zeige die Summe des Warenkorbs"}, "Runde Steuern für Warenkörbe kaufmännisch", false},
		{[]string{"Исправь налог в корзине", "Покажи сумму корзины"}, "Напиши стихотворение про осенние листья", true},
		{[]string{"Исправь налог в корзине", "Покажи сумму корзины"}, "Округли налоги для пустой корзины", false},
		{[]string{"修复购物车的税率计算", "显示购物车总价"}, "写一首关于秋天落叶的古典诗歌", true},
		{[]string{"修复购物车的税率计算", "显示购物车总价"}, "购物车为空时税率应该返回零", false},
		{[]string{"修复购物车的税率计算", "显示购物车总价"}, "好的，请继续完成剩下的工作", false},
		{[]string{"カートの税率計算を直して", "カートの合計を表示して"}, "データベースのバックアップ手順を書いて", true},
		{[]string{"カートの税率計算を直して", "カートの合計を表示して"}, "空のカートでも税率計算が動くようにして", false},
		{[]string{"장바구니 세금 계산을 고쳐줘", "장바구니 합계를 보여줘"}, "가을 낙엽에 관한 짧은 소설을 써줘", true},
		{[]string{"장바구니 세금 계산을 고쳐줘", "장바구니 합계를 보여줘"}, "장바구니가 비면 세금은 영으로 처리해", false},
	} {
		s := newSession(t)
		s.Context = 60_000
		for _, prompt := range c.before {
			s.Prompt(prompt)
			s.Say("It uses the discounted subtotal.")
		}
		s.Prompt(c.prompt)
		if drift := reviewed(t, s).Drift(price.NewList(nil, nil)); (drift != nil) != c.drifts {
			t.Errorf("%q after %q: got %+v, want a change of topic: %t", c.prompt, c.before, drift, c.drifts)
		}
	}
}

func TestASmallContextIsNotWorthDropping(t *testing.T) {
	for context, want := range map[int64]bool{30_000: false, 50_000: true} {
		s := newSession(t)
		s.Context = context
		s.Prompt("Fix the cart")
		s.Say("Done.")
		s.Prompt("Write a haiku about autumn leaves")
		if got := reviewed(t, s).Drift(price.NewList(nil, nil)) != nil; got != want {
			t.Errorf("a question at %d tokens: got %t, want %t", context, got, want)
		}
	}
}

func TestDriftPricesTheOldContextAndLastsOneTurn(t *testing.T) {
	s, prices := newSession(t), price.NewList(nil, nil)
	s.Context, s.Growth = 99_999, 0
	for _, prompt := range []string{"Fix the cart", "Test the cart", "Write a haiku about autumn leaves"} {
		s.Prompt(prompt)
		s.Say("Done.")
	}
	drift := reviewed(t, s).Drift(prices)
	if drift.Turn != 3 || drift.CarryTokens != 100_000 || math.Abs(*drift.CarryUSD-0.01) > 1e-9 {
		t.Errorf("got %+v, want turn 3, carrying 100,000 tokens for $0.01", drift)
	}
	equal(t, "starter", drift.Starter, "Write a haiku about autumn leaves\n\nThis is a new task in /home/dev/shop, on the branch main. Nothing of the earlier conversation is needed.")
	s.Prompt("Another haiku, on autumn rain and wind")
	if drift := reviewed(t, s).Drift(prices); drift != nil {
		t.Errorf("got %+v, want no change of topic", drift)
	}
}
