export { type MigrateOptions, type MigrationReport, migrateFiles } from "./index.js";
