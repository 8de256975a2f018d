// Each paper on the topic, once. `synonyms` holds the keyword and its synonyms; `keywords` holds the narrower ones too.
MATCH (k:Keyword)<-[e:HAS_KEYWORD|PREDICTED_KEYWORD|PREDICTED_TOPIC]-(p) WHERE k.id IN $keywords
WITH k, e, p, k.id IN $synonyms AS same, e.probability AS chance, e.score AS fit
WHERE (chance IS NULL AND fit IS NULL) OR (same AND (chance >= $min_probability OR fit >= $min_score))
// The ways to find a paper, surest first: 0 authors, 1 accepted, 2 indexer, 3 synonym, 4 narrower, 5 predicted.
WITH p, k, e, chance, fit,
     CASE WHEN chance IS NOT NULL OR fit IS NOT NULL THEN 5 WHEN NOT same THEN 4 WHEN k.id <> $keyword THEN 3
          WHEN e.source = 'indexer' THEN 2 WHEN e.source = 'accepted' THEN 1 ELSE 0 END AS each_way
WITH p, min(each_way) AS way, max(chance) AS best_probability, max(fit) AS best_score,
     coalesce(min(CASE WHEN each_way = 3 THEN k.name END), min(CASE WHEN each_way = 4 THEN k.name END),
              min(CASE WHEN chance IS NOT NULL THEN e.why END), min(e.why)) AS reason
WHERE p.id STARTS WITH 'lkp_' AND coalesce(p.year, -1) >= $first_year AND coalesce(p.year, -1) <= $last_year
  AND (way < 3 OR NOT EXISTS { MATCH (p)-[:REJECTED_KEYWORD]->(r:Keyword) WHERE r.id = $keyword })
  AND (way < 4 OR NOT EXISTS { MATCH (p)-[:REJECTED_KEYWORD]->(s:Keyword) WHERE s.id IN $synonyms })
