// The server offers gamehall/web/ to every game as ../shared/. This tells TypeScript so.
declare module "*/shared/api.js" {
  export * from "gamehall/api.js";
}
declare module "*/shared/dialog.js" {
  export * from "gamehall/dialog.js";
}
declare module "*/shared/dom.js" {
  export * from "gamehall/dom.js";
}
declare module "*/shared/hall.js" {
  export * from "gamehall/hall.js";
}
declare module "*/shared/invite.js" {
  export * from "gamehall/invite.js";
}
declare module "*/shared/motion.js" {
  export * from "gamehall/motion.js";
}
declare module "*/shared/socket.js" {
  export * from "gamehall/socket.js";
}
declare module "*/shared/storage.js" {
  export * from "gamehall/storage.js";
}
declare module "*/shared/toast.js" {
  export * from "gamehall/toast.js";
}
