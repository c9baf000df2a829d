package solver

import "github.com/proviso-verify/proviso/engine/internal/trusted/logic"

func (s *Solver) Builder() *logic.Builder { return s.b }
