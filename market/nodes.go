package market

// HolderNodes numbers the snapshot as one graph in which a company that holds shares is a single node.
// Stocks keep their positions, and the holders that are not stocks follow in order. It returns each
// holder's node and the number of nodes.
func (s *Snapshot) HolderNodes() (nodeOf []int32, nodes int) {
	nodeOf, nodes = make([]int32, len(s.Holders)), len(s.Stocks)
	for holder, stock := range s.Self {
		nodeOf[holder] = stock
		if stock < 0 {
			nodeOf[holder] = int32(nodes)
			nodes++
		}
	}
	return nodeOf, nodes
}

// FindHolder returns the position of the holder with the id, and whether there is one.
func (s *Snapshot) FindHolder(id string) (int, bool) { return findHolder(s.Holders, id) }
