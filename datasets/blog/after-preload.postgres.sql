ANALYZE blog;
