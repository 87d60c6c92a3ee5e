export const FIRST_WORKSPACE = { slug: 'default', name: 'Default', usesServerModel: true };
