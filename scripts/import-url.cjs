// Code that comes from V8's cache cannot use `import()`, so the bundle borrows it from this file.
exports.importUrl = (url) => import(url);
