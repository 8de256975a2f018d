// Only the papers that a search for the keyword itself misses, surest first
// include topic-papers
  AND way > 2
WITH p, way, best_probability, best_score, reason, p.id AS paper_id,
     CASE WHEN way < 5 THEN 1.0 WHEN best_score > coalesce(best_probability, 0.0) THEN best_score
          ELSE coalesce(best_probability, 0.0) END AS sureness
ORDER BY way, sureness DESC, paper_id LIMIT $limit
// include paper-columns
ORDER BY way, sureness DESC, paper_id
