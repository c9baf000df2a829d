package eval

import (
	"testing"

	"github.com/proviso-verify/proviso/engine/internal/trusted/logic"
)

// Each node has three children on average, however small the size, so only a count of parts ends the drawing.
func TestABushyTreeIsDrawnSmall(t *testing.T) {
	node := &logic.Sort{Kind: logic.KindData, Record: true}
	kids := &logic.Sort{Kind: logic.KindSeq, Elem: node}
	record := &logic.Symbol{Sort: node}
	for i := range 6 {
		record.Fields = append(record.Fields, &logic.Symbol{Sort: kids, Index: i, Of: record})
	}
	node.Constructors = []*logic.Symbol{record}
	var e Evaluator
	for seed := range uint64(50) {
		if size := e.size(node, e.Draw(node, NewDice(seed), 5)); size > 1000 {
			t.Fatalf("seed %d gave %d nodes", seed, size)
		}
	}
	if e.Steps == 0 {
		t.Error("the drawing cost no steps")
	}
}
