// Papers on a keyword, newest first, with those that only enrichment finds
// include topic-papers
WITH p, way, best_probability, best_score, reason, coalesce(p.year, 0) AS newness, p.id AS paper_id
ORDER BY newness DESC, paper_id LIMIT $limit
// include paper-columns
ORDER BY newness DESC, paper_id
