"""The file of labels, and the queue of questions that wait for one."""
