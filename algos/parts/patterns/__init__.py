"""What the miners of itemsets share."""
