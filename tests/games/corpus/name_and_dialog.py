"""Flawed: the computer takes the first empty cell. Play needs a name, and a message to be closed."""
import tkinter as tk
from tkinter import messagebox


def play_move(button):
    if not button["text"]:
        button["text"] = "X"
        for other in [other for other in buttons if not other["text"]][:1]:
            other["text"] = "O"


def start_game():
    if name_field.get():
        messagebox.showinfo("Noughts", "Good luck")
        menu.destroy()
        for index, button in enumerate(buttons):
            button.config(command=lambda button=button: play_move(button))
            button.grid(row=index // 3, column=index % 3)


window = tk.Tk()
buttons = [tk.Button(window, text="") for _ in range(9)]
menu = tk.Frame(window)
menu.grid(row=0, column=0)
tk.Label(menu, text="Your name").pack()
name_field = tk.Entry(menu)
name_field.pack()
tk.Button(menu, text="Start", command=start_game).pack()
window.mainloop()
