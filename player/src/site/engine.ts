/** All of the game that a published page needs. It is built as a bundle of its own. */
export { playAdventure } from "../game";
